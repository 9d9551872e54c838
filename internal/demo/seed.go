package demo

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"socialsvc/internal/social"
)

// sampleJSON has text that not everyone may read, so it is never served as it is.
//
//go:embed forum.json
var sampleJSON []byte

// sample is what the forum starts with.
type sample struct {
	Users    []sampleUser
	Topics   []topic
	Group    group
	Posts    []samplePost // newest first
	Comments []samplePost // oldest first

	Notifications []json.RawMessage
}

// character is what the page's sign-in knows of a user.
type character struct {
	ID   social.ID `json:"id"`
	Name string    `json:"name"`
	Hue  int       `json:"hue"`
}

type sampleUser struct {
	character
	Bio       string
	IsPrivate bool
	Follows   []string
	Bookmarks []string
	Reposts   []string
	Asks      []string // private users who have not answered yet
	Mutes     []string
	Blocks    []string
}

type topic struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// signboard is what outsiders may know of the group, so that they can ask to join.
type signboard struct {
	ID    string    `json:"id"`
	Name  string    `json:"name"`
	About string    `json:"about"`
	Owner social.ID `json:"owner"`
}

type group struct {
	signboard
	Members []social.ID
}

func (g group) ref() string { return "group:" + g.ID }

type samplePost struct {
	post
	Likers    []social.ID // earliest first
	Reactions map[social.ID]string
}

// seed reads the sample, and makes the calls that an app's backend would have made as the forum grew. Users go private
// after they are followed and liked, and before they are asked.
func (f *forum) seed() error {
	if err := json.Unmarshal(sampleJSON, &f.sample); err != nil {
		return err
	}
	var joining, writing, closing, later []call
	for _, u := range f.sample.Users {
		joining = append(joining, call{path: "/v1/users/" + string(u.ID), body: map[string]any{"name": u.Name}})
		joining = slices.Concat(joining, u.edges("/v1/follows/user/", u.Follows), u.edges("/v1/follows/post/", u.Bookmarks))
		if u.IsPrivate {
			closing = append(closing, settingsOf(u.ID, accountSettings{IsPrivate: &u.IsPrivate}))
		}
		later = slices.Concat(later, u.edges("/v1/reposts/post/", u.Reposts), u.edges("/v1/follows/user/", u.Asks))
		later = slices.Concat(later, u.edges("/v1/mutes/", u.Mutes), u.edges("/v1/blocks/", u.Blocks))
	}
	for _, notification := range f.sample.Notifications {
		later = append(later, call{method: http.MethodPost, path: "/v1/notifications", body: notification})
	}
	for i, p := range f.sample.Posts {
		p.Type = "post"
		writing = append(writing, p.history(time.Duration(i+1)*time.Hour)...)
		f.posts = slices.Insert(f.posts, 0, p.post)
	}
	for i, p := range f.sample.Comments {
		p.Type = "comment"
		writing = append(writing, p.history(time.Duration(len(f.sample.Comments)-i)*time.Minute)...)
		f.posts = append(f.posts, p.post)
	}
	for _, c := range slices.Concat(joining, f.sample.Group.history(), writing, closing, later) {
		if err := f.service.send(c, nil); err != nil {
			return err
		}
	}
	f.awaitTrending()
	return nil
}

func (u sampleUser) edges(route string, targets []string) (calls []call) {
	for _, target := range targets {
		calls = append(calls, call{path: route + target, as: u.ID})
	}
	return calls
}

// history returns the calls that publish a post of this age, and like it.
func (p samplePost) history(age time.Duration) []call {
	calls := []call{p.registration(time.Now().Add(-age))}
	for _, liker := range p.Likers {
		like := call{path: "/v1/likes/" + p.Type + "/" + p.ID, as: liker}
		if reaction, ok := p.Reactions[liker]; ok {
			like.body = map[string]any{"reaction": reaction}
		}
		calls = append(calls, like)
	}
	return calls
}

// history returns the calls that found the group. Its followers become its members when it gets its audience.
func (g group) history() (calls []call) {
	for _, member := range slices.Concat([]social.ID{g.Owner}, g.Members) {
		calls = append(calls, call{path: "/v1/follows/group/" + g.ID, as: member})
	}
	return append(calls, call{path: "/v1/entities/group/" + g.ID, body: map[string]any{"ownerId": g.Owner, "audience": "members"}})
}

// awaitTrending waits until trending, which is worked out in the background, has counted the sample likes. A
// first visitor would otherwise find it empty. It gives up after the 5 seconds that trending may take.
func (f *forum) awaitTrending() {
	likes := 0
	for _, p := range f.sample.Posts {
		likes += len(p.Likers)
	}
	for giveUp := time.Now().Add(5 * time.Second); f.recentLikes() < likes && time.Now().Before(giveUp); {
		time.Sleep(20 * time.Millisecond)
	}
}

// recentLikes returns how many likes of posts are in the day's trending, or 0 if it cannot be read.
func (f *forum) recentLikes() (likes int) {
	var board struct{ Items []struct{ RecentCount int } }
	_ = f.service.send(call{method: http.MethodGet, path: "/v1/leaderboards/post?window=day&limit=100"}, &board) // A failure has no rows.
	for _, row := range board.Items {
		likes += row.RecentCount
	}
	return likes
}
