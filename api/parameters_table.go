// Code generated from openapi.yaml by "go generate ./api". DO NOT EDIT.

package api

// routeParameters has the query parameters of each route that takes any.
var routeParameters = map[string][]string{
	"DELETE /v1/entities/:type/:id":        {"children"},
	"DELETE /v1/notifications":             {"userId", "type", "actorId", "entityType", "entityId"},
	"DELETE /v1/users/:id":                 {"entities"},
	"DELETE /v1/users/:id/edges":           {"kind", "since"},
	"GET /v1/blocks":                       {"limit", "order", "cursor", "known"},
	"GET /v1/dislikes/:type/:id/dislikers": {"limit", "order", "cursor"},
	"GET /v1/entities/:type/:id/timeline":  {"order", "limit", "cursor", "types", "since", "likers"},
	"GET /v1/events":                       {"after", "limit", "wait"},
	"GET /v1/follows/:type/:id/followers":  {"limit", "order", "cursor", "known"},
	"GET /v1/follows/:type/:id/requests":   {"limit", "order", "cursor", "known"},
	"GET /v1/leaderboards/:type":           {"limit", "by", "window"},
	"GET /v1/likes/:type/:id/earliest":     {"limit"},
	"GET /v1/likes/:type/:id/likers":       {"reaction", "limit", "order", "cursor", "known"},
	"GET /v1/live":                         {"entity"},
	"GET /v1/me/close-friends":             {"limit", "order", "cursor", "known"},
	"GET /v1/me/notifications":             {"limit", "cursor", "types"},
	"GET /v1/me/notifications/unread":      {"types"},
	"GET /v1/me/requests":                  {"sent", "limit", "order", "cursor", "known"},
	"GET /v1/me/suggestions":               {"limit"},
	"GET /v1/me/timeline":                  {"limit", "cursor", "sources", "types", "since", "likers"},
	"GET /v1/me/timeline/new":              {"marker", "sources", "types"},
	"GET /v1/mutes":                        {"limit", "order", "cursor", "known"},
	"GET /v1/reposts/:type/:id/reposters":  {"limit", "order", "cursor", "known"},
	"GET /v1/users/:id/follows/:type":      {"limit", "order", "cursor", "known"},
	"GET /v1/users/:id/likes/:type":        {"limit", "order", "cursor", "known"},
	"GET /v1/users/:id/timeline":           {"limit", "cursor", "types", "since", "likers"},
}
