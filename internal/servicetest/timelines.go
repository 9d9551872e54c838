package servicetest

import (
	"net/http"
	"net/url"
	"time"
)

// Home is the path of the caller's home timeline.
const Home = "/v1/me/timeline"

// TimelineOf is the path of what one user has published.
func TimelineOf(user string) string { return "/v1/users/" + url.PathEscape(user) + "/timeline" }

// TimelineUnder is the path of what is listed under an entity.
func TimelineUnder(e Entity) string { return "/v1/entities/" + e.Path() + "/timeline" }

// Reposters is the path of those who have reposted an entity.
func Reposters(e Entity) string { return "/v1/reposts/" + e.Path() + "/reposters" }

// Published is a row of a timeline.
type Published struct {
	State
	Owner      Row    `json:"owner"`
	RepostedBy Row    `json:"repostedBy"`
	RepostedAt string `json:"repostedAt"`
}

// NewPosts is how many entities have come into a home timeline since a marker.
type NewPosts struct {
	Count int `json:"count"`
}

// Publish gives an entity an owner and a time of publication.
func (c Client) Publish(e Entity, owner string, at time.Time) Reply[State] {
	c.t.Helper()
	return c.PutEntity(e, map[string]any{"ownerId": owner, "publishedAt": at.Format(time.RFC3339Nano)})
}

// PublishUnder gives an entity a parent, and an owner or, if that is empty, none.
func (c Client) PublishUnder(e, parent Entity, owner string) Reply[State] {
	c.t.Helper()
	return c.PutEntity(e, map[string]any{"parent": parent.Ref(), "ownerId": orNull(owner)})
}

// Repost reposts an entity.
func (c Client) Repost(e Entity) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodPut, "/v1/reposts/"+e.Path(), nil)
}

// Unrepost undoes Repost.
func (c Client) Unrepost(e Entity) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodDelete, "/v1/reposts/"+e.Path(), nil)
}

// CountNew counts the new posts since a marker. The query, such as "sources=user,topic", may be empty.
func (c Client) CountNew(marker, query string) Reply[NewPosts] {
	c.t.Helper()
	return call[NewPosts](c, http.MethodGet, Home+"/new?marker="+url.QueryEscape(marker)+"&"+query, nil)
}

// Timeline reads one page of a timeline, from a path and query.
func (c Client) Timeline(target string) Reply[Page[Published]] {
	c.t.Helper()
	return call[Page[Published]](c, http.MethodGet, target, nil)
}

// TimelineRows returns the rows of every page of a timeline.
func (c Client) TimelineRows(target string) []Published {
	c.t.Helper()
	page := c.Timeline(target).OK()
	rows := page.Items
	for page.NextCursor != "" {
		page = c.Timeline(After(target, page.NextCursor)).OK()
		rows = append(rows, page.Items...)
	}
	return rows
}

// WalkTimeline returns the entities of a whole timeline.
func (c Client) WalkTimeline(target string) (entities []Entity) {
	c.t.Helper()
	for _, row := range c.TimelineRows(target) {
		entities = append(entities, row.Entity)
	}
	return entities
}
