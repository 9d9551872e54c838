package demo

// Writing posts and comments.

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"socialsvc/internal/social"
)

const (
	maxPosts      = 200 // with the comments and the samples
	maxTitleRunes = 280
	maxKeyBytes   = 100
)

// audiences are those that a post can ask for. With none, it follows its author's privacy.
var audiences = []string{"", "public", "followers", "close_friends"}

// publish adds a post, or a comment if its parent is a post or a comment. A request that repeats an Idempotency-Key
// adds nothing, so the page can send it again when a reply is lost.
func (f *forum) publish(r *http.Request) (any, error) {
	author, err := f.service.userOf(r)
	if err != nil {
		return nil, err
	}
	p, err := f.readDraft(r, author)
	if err != nil {
		return nil, err
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if slices.ContainsFunc(f.posts, func(earlier post) bool { return earlier.Author == author && earlier.key == p.key }) {
		return nil, nil
	}
	if err := f.checkMayWrite(p); err != nil {
		return nil, err
	}
	if len(f.posts) >= maxPosts {
		return nil, refuse(http.StatusConflict, "forum_full", "the forum is full")
	}
	f.lastID++
	p.ID = "new-" + strconv.Itoa(f.lastID)
	if err := f.service.send(p.registration(time.Now()), nil); err != nil {
		return nil, err
	}
	f.posts = append(f.posts, p)
	if err := f.announce(p); err != nil {
		slog.Warn("a comment was published without its notification", "error", err)
	}
	return nil, nil
}

// readDraft returns the post that a request asks for, which has no id yet.
func (f *forum) readDraft(r *http.Request, author social.ID) (post, error) {
	var draft struct{ Title, Audience, Topic, Parent string }
	err := json.NewDecoder(r.Body).Decode(&draft)
	p := post{
		Type: "post", Author: author, Title: strings.TrimSpace(draft.Title),
		Audience: draft.Audience, Topic: draft.Topic, Parent: draft.Parent, key: r.Header.Get("Idempotency-Key"),
	}
	if p.Parent != "" && p.Parent != f.sample.Group.ref() {
		p.Type = "comment"
	}

	var fault string
	switch {
	case err != nil || p.Title == "" || utf8.RuneCountInString(p.Title) > maxTitleRunes:
		fault = "a post has a title of 1 to 280 characters"
	case !slices.Contains(audiences, p.Audience):
		fault = "a post has the audience public, followers or close_friends, or none"
	case p.Topic != "" && !slices.ContainsFunc(f.sample.Topics, func(t topic) bool { return t.ID == p.Topic }):
		fault = "a post has one of the forum's topics, or none"
	case p.Parent != "" && (p.Audience != "" || p.Topic != ""):
		fault = "a post has no audience or topic if it has a parent"
	case p.key == "" || len(p.key) > maxKeyBytes:
		fault = "a post has an Idempotency-Key of 1 to 100 bytes"
	default:
		return p, nil
	}
	return post{}, refuse(http.StatusBadRequest, "invalid_request", fault)
}

// checkMayWrite asks the service whether the author can act at all, as on their own profile, and on the post's
// parent. The service does not check that when a backend registers an entity. The caller holds the lock.
func (f *forum) checkMayWrite(p post) error {
	parent, found := f.find(p.Parent)
	if p.Type == "comment" && !found {
		return refuse(http.StatusNotFound, "not_found", "there is no such post or comment")
	}
	profile := "user:" + string(p.Author)
	verdicts, err := f.service.access(p.Author, profile, cmp.Or(p.Parent, profile))
	if err != nil {
		return err
	}
	switch onProfile, onParent := verdicts[0], verdicts[1]; {
	case !onParent.CanView:
		return refuse(http.StatusForbidden, onParent.Reason, "the parent is hidden from this user")
	case !onProfile.CanAct: // This forum suspends and deletes nobody.
		return refuse(http.StatusForbidden, "account_deactivated", "this user is on a break")
	case !onParent.CanAct:
		return refuse(http.StatusForbidden, "private", "the parent is this user's, but what it is in is now hidden from them")
	case strings.HasPrefix(parent.Parent, "comment:"):
		return refuse(http.StatusUnprocessableEntity, "too_deep", "a reply takes no replies")
	}
	return nil
}

// announce tells the author of a comment's parent about it. The notification names the comment and carries none of
// its text, so it goes when the comment is deleted or hidden. The caller holds the lock.
func (f *forum) announce(p post) error {
	parent, found := f.find(p.Parent)
	if !found {
		return nil
	}
	news := map[string]any{"userId": parent.Author, "type": "reply", "actorId": p.Author, "entityType": p.Type, "entityId": p.ID}
	return f.service.send(call{method: http.MethodPost, path: "/v1/notifications", body: news}, nil)
}
