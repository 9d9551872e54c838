package follow

import (
	"cmp"
	"context"
	"errors"

	"socialsvc/internal/access"
	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/pages"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	// acceptingKey has the users who have gone public, and whose requests are being accepted.
	acceptingKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:accepting"}

	answerRequest   = requestModule.Writer("answer")
	acceptIfPublic  = requestModule.Writer("acceptIfPublic")
	finishAccepting = requestModule.Writer("finishAccepting")
	verifyRequest   = requestModule.Writer("verify")
)

// acceptStep is how many requests one step of going public accepts, which bounds how long it holds Redis.
const acceptStep = 32

// Answer accepts another user's request, or else ends its follow or request, at user's wish. Two
// acceptances make one follower.
func (s *Service) Answer(user, other social.ID, accept bool) (edge.Result, error) {
	me := s.edges.Types.User(user)
	call := s.callAbout(answerRequest, me, other)
	call.Args = append(call.Args, runner.Flag(accept))
	switch code := social.CodeOf(s.edges.Do(call)); code {
	case "":
		s.relay.TryDeliver(call.Signals)
		view := edge.View{State: edge.State{Count: call.Reply.Int(1)}, Version: social.Stamp(call.Reply.Int(2))}
		return edge.Result{View: view, Changed: call.Reply.Bool(0)}, nil
	case social.AccountDeleted:
		return edge.Result{}, edge.AsCaller(user, s.edges.Require(me, edge.Deleted))
	case social.CallerNotRegistered:
		return edge.Result{}, edge.AsCaller(user, s.edges.Require(me, edge.Unknown))
	case social.Deleted:
		return edge.Result{}, s.edges.Require(s.edges.Types.User(other), edge.Deleted)
	case social.NotFound:
		return edge.Result{}, social.Errorf(code, "%q has not asked to follow %q", other, user)
	default:
		return edge.Result{}, cmp.Or(access.Explain(social.Edge{User: user}, code), call.Err)
	}
}

func (s *Service) callAbout(function *runner.Function, user social.Entity, other social.ID) *runner.Call {
	args := []string{user.Ref(), string(other), runner.Number(s.edges.PartitionOfUser(other).Index)}
	return &runner.Call{Partition: s.edges.PartitionOf(user), Function: function, Args: args, Cost: 2}
}

// Requests reads a page of those who have asked to follow a user, or of those whom it has asked.
func (s *Service) Requests(ctx context.Context, user social.ID, sent bool, q pages.Query) (pages.Page, error) {
	me := s.edges.Types.User(user)
	if sent {
		return s.pages.ReadOwn(ctx, s.edges.MirrorOf(Request, user, me.Type), q)
	}
	return s.pages.ReadOwn(ctx, s.edges.HomeOf(Request, me), q)
}

// Accepting is the queue of users who have gone public. It stops for one who goes private again.
func (s *Service) Accepting() jobs.Queue {
	return jobs.Queue{Name: "requests", Key: acceptingKey, AtOnce: 4, Run: func(ctx context.Context, p *store.Partition, id string) error {
		user := s.edges.Types.User(social.ID(id))
		if err := s.acceptAll(ctx, user); err != nil {
			return err
		}
		return s.edges.Do(&runner.Call{Partition: p, Function: finishAccepting, Args: []string{user.Ref()}})
	}}
}

func (s *Service) acceptAll(ctx context.Context, user social.Entity) error {
	for rows, err := range s.edges.Walk(s.edges.HomeOf(Request, user), social.Row{}, acceptStep) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		calls := make([]*runner.Call, len(rows))
		for i, row := range rows {
			calls[i] = s.callAbout(acceptIfPublic, user, row.ID)
		}
		err = s.edges.Do(calls...)
		var signals []runner.Signal
		for _, call := range calls {
			signals = append(signals, call.Signals...)
		}
		switch s.relay.TryDeliver(signals); social.CodeOf(err) {
		case "":
		case "superseded":
			return nil
		case "lost_record":
			return errors.New("the user's partition has lost data, so its requests wait for check --repair")
		default:
			return err
		}
	}
	return nil
}

type requestRules struct{}

func (requestRules) Hooks() *runner.Module { return requestModule }

// Verify checks that no request waits for a public user.
func (requestRules) Verify(ctx context.Context, c *check.Checker) error {
	return c.EachEdge(ctx, Request, func(requests []check.Sighting) error {
		calls := make([]*runner.Call, len(requests))
		for i, request := range requests {
			calls[i] = c.CallAt(verifyRequest, request.Edge)
		}
		return c.Judge(calls, func(i int, _ runner.Reply) { c.Fault("the %s waits for a user who is public", requests[i].Edge) })
	})
}
