// Package follow has follows, bookmarks, requests to follow, blocks, mutes and close friends. repository.go and
// follow.lua make a user's own follows. The other writes are plans, which pair.go works out.
package follow

import (
	"cmp"
	"context"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/jobs"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Service follows, asks, accepts, blocks and mutes, and reads all that for a viewer. It is the graph.Owner of those kinds.
type Service struct {
	*Repository
	// Accepting is the queue of users and former groups whose requests are being settled.
	Accepting *jobs.Queue
	// Parted, if it is set, is called when a user has unfollowed some others, removed them as followers or rejected them.
	Parted func(ctx context.Context, user social.ID, others ...social.ID)

	publicTypes social.Types
}

// New returns a Service. What a user follows of the public types is shown to anyone who may see that user.
func New(repository *Repository, publicTypes social.Types) *Service {
	accepting := jobs.NewQueue(repository.store, "requests", store.Accepting, 4, repository.runSettling)
	return &Service{Repository: repository, Accepting: accepting, publicTypes: publicTypes}
}

// Tap makes one user's changes. A repeat changes nothing and keeps the first time.
//
// A follow of anything but a user is a bookmark, and one of a private user or another's group makes a request. Its undo
// also withdraws a request.
// A new block ends the follows, requests and close friends between the two users. A mute keeps the other's acts
// out of the user's home timeline, notifications, suggestions and "liked by", and changes nothing else.
func (s *Service) Tap(ctx context.Context, taps ...*social.Tap) {
	var follows []*social.Tap
	for _, tap := range taps {
		if tap.Err == nil {
			tap.Err = check(tap.Edge, tap.Reaction, tap.Action == social.Add)
		}
		switch {
		case tap.Err != nil:
		case tap.Kind == social.Follow:
			follows = append(follows, tap)
		default:
			s.setEdge(ctx, tap)
		}
	}
	s.follow(ctx, follows)

	var unfollowed []social.ID
	for _, tap := range follows {
		if tap.Err == nil && tap.Result.Unfollowed && tap.Entity.Type.IsUser() {
			unfollowed = append(unfollowed, tap.Entity.ID)
		}
	}
	if unfollowed != nil && s.Parted != nil {
		s.Parted(ctx, follows[0].User, unfollowed...)
	}
}

// check refuses a write that is wrong whatever the store holds.
func check(e social.Edge, reaction *string, adds bool) error {
	if e.Kind.Info().UsersOnly && !e.Entity.Type.IsUser() {
		return social.Errorf(social.InvalidRequest, "a %s is only of a user, not of %s", e.Kind, e.Entity)
	}
	var toSelf error
	if adds && e.Entity.Type.IsUser() && e.Entity.ID == e.User {
		toSelf = refuseSelf(e.Kind, e.User)
	}
	return cmp.Or(social.RefuseReaction(e.Kind, reaction), toSelf)
}

func refuseSelf(kind social.Kind, user social.ID) error {
	switch kind {
	case social.Block:
		return social.Errorf(social.SelfBlock, "%q cannot block themselves", user)
	case social.Mute:
		return social.Errorf(social.SelfMute, "%q cannot mute themselves", user)
	case social.CloseFriend:
		return social.Errorf(social.SelfCloseFriend, "%q cannot be their own close friend", user)
	}
	return social.Errorf(social.SelfFollow, "%q cannot follow themselves", user)
}

// Accept accepts a user's request to follow an entity, for its owner or the backend. Two acceptances make one follower.
func (s *Service) Accept(ctx context.Context, by social.Viewer, e social.Entity, user social.ID) (social.Result, error) {
	return s.answer(ctx, answering{by: by, follow: social.Edge{Kind: social.Follow, User: user, Entity: e}, steps: answer.acceptSteps})
}

// RemoveFollower ends a user's follow of an entity or rejects their request, for its owner or the backend. A user's
// follower is also taken off their close friends, which a rejection leaves alone.
func (s *Service) RemoveFollower(ctx context.Context, by social.Viewer, e social.Entity, user social.ID) (social.Result, error) {
	var wasFriend bool
	steps := func(a answer, policy access.Policy) ([]graph.Step, error) {
		if a.isBookmark && !by.Backend { // The reply would tell the owner who has a bookmark.
			return nil, errNotAGroup(social.Forbidden, e)
		}
		// The two edges may have their homes apart. The follow goes last, so that a retry still finds a follower.
		if e.Type.IsUser() && a.has(social.Follow) && !a.asker.IsDeleted() {
			removed, err := s.endCloseFriend(ctx, a.back(social.CloseFriend))
			if err != nil {
				return nil, err
			}
			wasFriend = wasFriend || removed
		}
		return a.removeSteps(policy)
	}
	result, err := s.answer(ctx, answering{by: by, follow: social.Edge{Kind: social.Follow, User: user, Entity: e}, protects: true, steps: steps})
	if wasFriend {
		err = store.AfterWrite(err)
	}
	if result.Changed && e.Type.IsUser() && s.Parted != nil {
		s.Parted(ctx, e.ID, user)
	}
	return result, err
}

// State reads an entity's count of followers, and the viewer's own follow or request.
func (s *Service) State(ctx context.Context, viewer social.Viewer, e social.Entity) (social.State, error) {
	return s.screens.State(ctx, viewer, e, screen.Following)
}

// IsPublic reports whether the follow lists of a type are for every insider.
func (s *Service) IsPublic(t social.Type) bool { return slices.Contains(s.publicTypes, t) }

// Followers reads a page of an entity's followers. Those of a group are for its members too.
func (s *Service) Followers(ctx context.Context, viewer social.Viewer, e social.Entity, q screen.Query) (screen.Page, error) {
	readers := access.Members
	if s.IsPublic(e.Type) {
		readers = access.Insiders
	} else if e.Type.IsUser() {
		readers = access.OnlyOwner
	}
	return s.screens.Page(ctx, viewer, graph.Fans(s.store, social.Follow, e), readers, q)
}

// Following reads a page of what a user follows of one type.
func (s *Service) Following(ctx context.Context, viewer social.Viewer, user social.ID, t social.Type, q screen.Query) (screen.Page, error) {
	readers := access.OnlyOwner
	if s.IsPublic(t) {
		readers = access.Insiders
	}
	return s.screens.Page(ctx, viewer, graph.Targets(s.store, social.Follow, user, t), readers, q)
}

// Requests reads a page of those who have asked to follow a user, for that user.
func (s *Service) Requests(ctx context.Context, user social.ID, q screen.Query) (screen.Page, error) {
	return s.screens.OwnPage(ctx, graph.Fans(s.store, social.Request, s.store.Types.User(user)), q)
}

// RequestsTo reads a page of those who have asked to follow any entity, for its owner and the backend.
func (s *Service) RequestsTo(ctx context.Context, viewer social.Viewer, e social.Entity, q screen.Query) (screen.Page, error) {
	return s.screens.Page(ctx, viewer, graph.Fans(s.store, social.Request, e), access.OnlyOwner, q)
}

// Own reads a page of those whom a user has asked, blocked, muted or made a close friend, for that user.
func (s *Service) Own(ctx context.Context, kind social.Kind, user social.ID, q screen.Query) (screen.Page, error) {
	return s.screens.OwnPage(ctx, graph.Targets(s.store, kind, user, s.store.Types.UserType()), q)
}
