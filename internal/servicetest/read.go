package servicetest

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Followers is the path of an entity's followers.
func Followers(e Entity) string { return "/v1/follows/" + e.Path() + "/followers" }

// Likers is the path of an entity's likers.
func Likers(e Entity) string { return "/v1/likes/" + e.Path() + "/likers" }

// Earliest is the path of an entity's first likers.
func Earliest(e Entity) string { return "/v1/likes/" + e.Path() + "/earliest" }

// Following is the path of the entities of one type that a user follows.
func Following(user, entityType string) string {
	return "/v1/users/" + url.PathEscape(user) + "/follows/" + entityType
}

// Liked is the path of the entities of one type that a user likes.
func Liked(user, entityType string) string {
	return "/v1/users/" + url.PathEscape(user) + "/likes/" + entityType
}

// After adds a cursor to the path and query of a list.
func After(target, cursor string) string {
	if strings.Contains(target, "?") {
		return target + "&cursor=" + url.QueryEscape(cursor)
	}
	return target + "?cursor=" + url.QueryEscape(cursor)
}

// Walk returns the rows of every page of a list.
func (c Client) Walk(target string) []Row {
	c.t.Helper()
	page := c.Page(target).OK()
	rows := page.Items
	for page.NextCursor != "" {
		page = c.Page(After(target, page.NextCursor)).OK()
		rows = append(rows, page.Items...)
	}
	return rows
}

// EventsAfter is FeedAfter without the events of users' and entities' own records, which setting up a test logs.
func (c Client) EventsAfter(cursor string) ([]Event, string) {
	c.t.Helper()
	events, next := c.FeedAfter(cursor)
	return slices.DeleteFunc(events, Event.IsOfRecord), next
}

// IsOfRecord reports whether the event is of a backend's write to a user or an entity.
func (e Event) IsOfRecord() bool {
	return strings.HasPrefix(e.Change, "user.") || strings.HasPrefix(e.Change, "entity.")
}

// FeedAfter returns every event after a cursor, or from the oldest if it is empty, and the
// cursor that follows them.
func (c Client) FeedAfter(cursor string) ([]Event, string) {
	c.t.Helper()
	var events []Event
	for {
		query := "limit=1000"
		if cursor != "" {
			query += "&after=" + url.QueryEscape(cursor)
		}
		page := c.Events(query).OK()
		events, cursor = append(events, page.Items...), page.NextCursor
		if len(page.Items) == 0 {
			return events, cursor
		}
	}
}

// AwaitDeletion waits until a deletion that has been started is done.
func (c Client) AwaitDeletion(e Entity) {
	c.t.Helper()
	Eventually(c.t, "the deletion of "+e.Path(), func() bool {
		c.t.Helper()
		return c.Deletion(e).OK().Status == "done"
	})
}

// Metric returns the sum of a metric's samples that have all the labels, each written as in
// `status="200"`. It is 0 if there are none.
func (s *Service) Metric(name string, labels ...string) float64 {
	s.t.Helper()
	reply := s.Backend().Do(http.MethodGet, "/metrics", nil)
	if reply.Status != http.StatusOK {
		_, err := reply.Try()
		s.t.Fatalf("cannot read the metrics: %v", err)
	}
	var sum float64
	for line := range strings.Lines(string(reply.Body)) {
		if !isSample(line, name, labels) {
			continue
		}
		fields := strings.Fields(line)
		value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		if err != nil {
			s.t.Fatalf("cannot read the sample %q: %v", line, err)
		}
		sum += value
	}
	return sum
}

func isSample(line, name string, labels []string) bool {
	for _, label := range labels {
		if !strings.Contains(line, label) {
			return false
		}
	}
	return strings.HasPrefix(line, name+" ") || strings.HasPrefix(line, name+"{")
}
