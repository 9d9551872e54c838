// Package access is the one gate for reads. Every read on behalf of a viewer comes through it, and
// access.lua decides, in the same step as the read, what that viewer may see.
package access

import (
	"embed"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

var (
	// Module has the rules, for features' own scripts. Argument gives them a viewer.
	Module = runner.NewModule(files, "access.lua", runner.Keys{"home": edge.HomeKey, "mirror": edge.MirrorKey}, edge.RecordsModule)

	gateModule = runner.NewModule(files, "gate.lua", runner.Keys{"home": edge.HomeKey, "records": store.RecordsKey}, Module, edge.ValuesModule, edge.ListsModule)
	readState  = gateModule.Reader("state")
	readStates = gateModule.Reader("states")
	readPage   = gateModule.Reader("page")
)

// ErrTokenMissing is a visitor's refusal of what some user could have.
var ErrTokenMissing = social.Errorf(social.TokenMissing, "this route needs a credential, such as Authorization: Bearer JWT")

// Gate reads for viewers. When it cannot learn what a viewer may see, the read fails.
type Gate struct{ edges *edge.Repository }

// New returns a Gate.
func New(edges *edge.Repository) *Gate { return &Gate{edges} }

// Argument is a viewer as access.lua takes it.
func Argument(viewer social.Viewer) string {
	if viewer.Backend {
		return "\x01"
	}
	return string(viewer.User)
}

// RequireBackend refuses everyone else.
func RequireBackend(viewer social.Viewer) error {
	switch {
	case viewer.Backend:
		return nil
	case viewer.User == "":
		return social.Errorf(social.TokenMissing, "this route needs the backend's X-API-Key")
	}
	return social.Errorf(social.Forbidden, "only the backend may do this, with X-API-Key and no X-Act-As")
}

// RequireSelf admits one user, and the backend, to what is private to that user.
func RequireSelf(viewer social.Viewer, user social.ID) error {
	switch {
	case viewer.Backend || viewer.User == user:
		return nil
	case viewer.User == "":
		return ErrTokenMissing
	}
	return social.Errorf(social.Forbidden, "this list is private to %q", user)
}

// Explain puts a refusal by access.refuseEdge into words, or returns nil.
func Explain(e social.Edge, code social.Code) error {
	switch {
	case code == social.AccountSuspended:
		return social.Errorf(code, "the account %q is suspended", e.User)
	case code == social.Private:
		return errPrivate(e.Entity)
	case code == social.Blocked && e.Entity.Type.IsUser():
		return social.Errorf(code, "a block stands between %q and %q", e.User, e.Entity.ID)
	case code == social.Blocked:
		return social.Errorf(code, "a block stands between %q and the owner of %s", e.User, e.Entity)
	}
	return nil
}

func errPrivate(e social.Entity) error { return social.Errorf(social.Private, "%s is private", e) }
