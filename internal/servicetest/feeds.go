package servicetest

import (
	"net/http"
	"net/url"
)

// Reactors is the path and query of an entity's likers with one reaction.
func Reactors(e Entity, reaction string) string {
	return Likers(e) + "?reaction=" + url.QueryEscape(reaction)
}

// Dislikers is the path of an entity's dislikers.
func Dislikers(e Entity) string { return "/v1/dislikes/" + e.Path() + "/dislikers" }

// React likes an entity with a reaction, or clears the reaction if that is empty.
func (c Client) React(e Entity, reaction string) Reply[State] {
	c.t.Helper()
	return c.LikeWith(e, map[string]any{"reaction": orNull(reaction)})
}

// LikeWith is Like with a body, as for Do.
func (c Client) LikeWith(e Entity, body any) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodPut, "/v1/likes/"+e.Path(), body)
}

// Dislike dislikes an entity.
func (c Client) Dislike(e Entity) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodPut, "/v1/dislikes/"+e.Path(), nil)
}

// Undislike undoes Dislike.
func (c Client) Undislike(e Entity) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodDelete, "/v1/dislikes/"+e.Path(), nil)
}

// Changes sends a batch.
func (c Client) Changes(changes ...Change) Reply[Page[ChangeResult]] {
	c.t.Helper()
	return call[Page[ChangeResult]](c, http.MethodPost, "/v1/changes", map[string]any{"changes": append([]Change{}, changes...)})
}

// StateWithLikers is State with up to so many likers in each row.
func (c Client) StateWithLikers(likers int, entities ...Entity) Reply[Page[State]] {
	c.t.Helper()
	return call[Page[State]](c, http.MethodPost, "/v1/state", map[string]any{"entities": append([]Entity{}, entities...), "likers": likers})
}
