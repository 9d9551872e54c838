package access

import (
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// ReadersOf returns who may read a list, as its kind declares.
func ReadersOf(list edge.List) edge.Readers {
	switch {
	case list.IsHome && list.Kind.HomeReaders != nil:
		return list.Kind.HomeReaders(list.Subject.Type)
	case list.IsHome:
		return edge.Backend
	case list.Kind.MirrorReaders != nil:
		return list.Kind.MirrorReaders(list.Members)
	}
	return edge.Owner
}

// PageCall returns the call that reads part of a list for a viewer, whose reply is for edge.PageOf. It
// fails if the viewer could not read that list whatever the store holds. The call itself is refused
// with social.Private or social.Forbidden if the store says that the viewer may not.
func PageCall(viewer social.Viewer, list edge.List, request social.PageRequest) (*runner.Call, error) {
	var err error
	readers := ReadersOf(list)
	if readers == edge.Backend {
		err = RequireBackend(viewer)
	} else if readers == edge.Owner && list.Subject.Type.IsUser() {
		err = RequireSelf(viewer, list.Subject.ID)
	}
	call := edge.PageCall(list, request)
	call.Function, call.Args = readPage, append([]string{Argument(viewer), runner.Flag(readers == edge.Owner)}, call.Args...)
	return call, err
}

// Page reads part of a list whose subject exists.
func (g *Gate) Page(viewer social.Viewer, list edge.List, request social.PageRequest) (edge.Page, error) {
	call, err := PageCall(viewer, list, request)
	if err != nil {
		return edge.Page{}, err
	}
	switch code := social.CodeOf(g.edges.Do(call)); {
	case code == "":
		page := edge.PageOf(call.Reply, request.Limit)
		return page, g.edges.Require(list.Subject, page.Status)
	case runner.IsFailure(call.Err):
		return edge.Page{}, call.Err
	case viewer.User == "":
		return edge.Page{}, ErrTokenMissing
	case code == social.Private:
		return edge.Page{}, errPrivate(list.Subject)
	}
	return edge.Page{}, social.Errorf(social.Forbidden, "this list is private to the owner of %s", list.Subject)
}
