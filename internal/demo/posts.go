package demo

// Reading and deleting posts and comments. The app keeps their text, and the service says who may read it.

import (
	"net/http"
	"slices"
	"time"

	"socialsvc/internal/social"
)

// post is a post, a comment or a reply. No two have the same id, whatever their types.
type post struct {
	Type     string    `json:"type"` // post or comment
	ID       string    `json:"id"`
	Author   social.ID `json:"author"`
	Title    string    `json:"title,omitempty"` // all of a comment's text
	Body     string    `json:"body,omitempty"`
	Audience string    `json:"audience,omitempty"`
	Topic    string    `json:"topic,omitempty"`
	Parent   string    `json:"parent,omitempty"` // as TYPE:ID

	// HiddenBy is the service's reason, in a reply that leaves out the text.
	HiddenBy string `json:"hiddenBy,omitempty"`

	key string // the Idempotency-Key with which it was written; a sample has none
}

func (p post) ref() string    { return p.Type + ":" + p.ID }
func (p post) isSample() bool { return p.key == "" }

// registration tells the service whose the post is and where it belongs. With no audience, the author's privacy
// decides who sees it, or else its parent.
func (p post) registration(publishedAt time.Time) call {
	entity := map[string]any{"ownerId": p.Author, "publishedAt": publishedAt}
	if p.Audience != "" {
		entity["audience"] = p.Audience
	}
	if p.Topic != "" {
		entity["topics"] = []string{"topic:" + p.Topic}
	}
	if p.Parent != "" {
		entity["parent"] = p.Parent
	}
	return call{path: "/v1/entities/" + p.Type + "/" + p.ID, body: entity}
}

// find returns the post with this TYPE:ID. The caller holds the lock.
func (f *forum) find(ref string) (post, bool) {
	i := slices.IndexFunc(f.posts, func(p post) bool { return p.ref() == ref })
	if i < 0 {
		return post{}, false
	}
	return f.posts[i], true
}

// list answers with the posts and comments that the token's user, or else a visitor, may see, newest first.
// A hidden sample post outside the group keeps its place, without its text, so that the page can show what hiding does.
func (f *forum) list(r *http.Request) (any, error) {
	reader, err := f.service.readerOf(r)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	posts := slices.Clone(f.posts)
	f.mu.Unlock()

	var refs []string
	for _, p := range posts {
		refs = append(refs, p.ref())
	}
	verdicts, err := f.service.access(reader, refs...)
	if err != nil {
		return nil, err
	}
	shown := []post{}
	for i, p := range slices.Backward(posts) {
		switch {
		case verdicts[i].CanView:
			shown = append(shown, p)
		case p.isSample() && p.Parent == "":
			shown = append(shown, post{Type: p.Type, ID: p.ID, Author: p.Author, HiddenBy: verdicts[i].Reason})
		}
	}
	return shown, nil
}

// remove deletes a post or a comment for its author, with everything under it. A repeat is harmless.
func (f *forum) remove(r *http.Request) (any, error) {
	user, err := f.service.userOf(r)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	doomed, ok := f.find(r.PathValue("ref"))
	if !ok {
		return nil, nil
	}
	if doomed.Author != user {
		return nil, refuse(http.StatusForbidden, "forbidden", "only its author may delete a post")
	}
	deletion := call{method: http.MethodDelete, path: "/v1/entities/" + doomed.Type + "/" + doomed.ID + "?children=true"}
	if err := f.service.send(deletion, nil); err != nil {
		return nil, err
	}

	gone := map[string]bool{doomed.ref(): true}
	for _, p := range f.posts { // A parent comes before its children.
		if gone[p.Parent] {
			gone[p.ref()] = true
		}
	}
	f.posts = slices.DeleteFunc(f.posts, func(p post) bool { return gone[p.ref()] })
	return nil, nil
}
