package follow

import (
	"context"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

var verifyBlock = blockModule.Writer("verify")

// Block adds or removes a block. Adding one ends the follows and requests between the two users. It
// succeeds only once both users' partitions enforce the result, even if it changed nothing.
func (s *Service) Block(c edge.Change) (edge.Result, error) {
	c.Kind = Block
	s.edges.Apply(&c)
	home, away := s.edges.PartitionOf(c.Entity), s.edges.PartitionOfUser(c.User)
	if c.Err != nil || home == away {
		return c.Result, c.Err
	}
	if err := s.relay.Enforce(relay.Route{From: home, To: away}); err != nil {
		return edge.Result{}, err
	}
	// The follow that the mirror removed has its own mirror back at the block's home. A sweeper delivers
	// that if this fails.
	_ = s.relay.Deliver(relay.Route{From: away, To: home})
	return c.Result, nil
}

// Blocks reads a page of those whom a user blocks, for that user.
func (s *Service) Blocks(ctx context.Context, user social.ID, q pages.Query) (pages.Page, error) {
	return s.pages.ReadOwn(ctx, s.edges.MirrorOf(Block, user, s.edges.Types.User(user).Type), q)
}

type blockRules struct{}

func (blockRules) Hooks() *runner.Module { return blockModule }

// Verify checks that no follow or request stands beside a block.
func (blockRules) Verify(ctx context.Context, c *check.Checker) error {
	return c.EachEdge(ctx, Block, func(blocks []check.Sighting) error {
		var suspects []social.Edge
		var calls []*runner.Call
		for _, block := range blocks {
			for _, kind := range []social.Kind{Follow, Request} {
				forth := social.Edge{Kind: kind, User: block.User, Entity: block.Entity}
				back := social.Edge{Kind: kind, User: block.Entity.ID, Entity: c.Edges.Types.User(block.User)}
				suspects, calls = append(suspects, forth, back), append(calls, c.CallAt(verifyBlock, forth), c.CallAt(verifyBlock, back))
			}
		}
		return c.Judge(calls, func(i int, _ runner.Reply) { c.Fault("the %s stands beside a block", suspects[i]) })
	})
}
