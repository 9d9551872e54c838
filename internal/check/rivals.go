package check

import (
	"context"
	"fmt"

	"socialsvc/internal/follow"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// These find the edges that another edge, or a record, should have ended.

// doubled finds the dislikes that stand beside a like, and the requests beside a follow.
func (c *checker) doubled(ctx context.Context, edges []social.Edge) (suspects []store.Fault, _ error) {
	rival, hasRival := map[social.Kind]social.Kind{social.Dislike: social.Like, social.Request: social.Follow}[edges[0].Kind]
	if !hasRival {
		return nil, nil
	}
	var reads store.Reads
	own, rivals := make([]store.Score, len(edges)), make([]store.Score, len(edges))
	for i, e := range edges {
		own[i] = graph.Home(c.Store, &reads, e)
		rivals[i] = graph.Home(c.Store, &reads, social.Edge{Kind: rival, User: e.User, Entity: e.Entity})
	}
	err := c.Store.Read(ctx, &reads)
	for i, e := range edges {
		if own[i].Exists() && rivals[i].Exists() {
			suspects = append(suspects, c.mustGo(e, rival, own[i], rivals[i]))
		}
	}
	return suspects, err
}

// mustGo returns the fault of an edge that stands beside a rival, given the reads of both in its home's partition.
func (c *checker) mustGo(e social.Edge, rival social.Kind, read ...store.Answer) store.Fault {
	u := &store.Update{Partition: c.Store.PartitionOf(e.Entity)}
	u.IfUnchanged(read...)
	return store.Fault{Text: fmt.Sprintf("the %s stands beside a %s", e, rival), Repair: u, Then: func(ctx context.Context) error {
		removal := &social.Removal{Edge: e, Reason: "repair", NoEvent: true}
		c.Edges.Remove(ctx, removal)
		if social.CodeOf(removal.Err) == social.AccountDeleted { // It goes with its user's other edges.
			return nil
		}
		return removal.Err
	}}
}

// requests checks that no request waits for a public user or a former group, with no job to settle it.
func (c *checker) requests(ctx context.Context) error {
	return c.eachEdge(ctx, social.Request, graph.ScanFans, confirming(c, c.requestFaults))
}

func (c *checker) requestFaults(ctx context.Context, edges []social.Edge) (suspects []store.Fault, _ error) {
	type request struct {
		home, job store.Score
		asked     store.Record
	}
	var reads store.Reads
	requests := make([]request, len(edges))
	for i, e := range edges {
		p := c.Store.PartitionOf(e.Entity)
		requests[i] = request{
			home:  graph.Home(c.Store, &reads, e),
			asked: reads.Record(p, e.Entity),
			job:   reads.Score(p, p.Key(store.Accepting), follow.JobOf(e.Entity)),
		}
	}
	err := c.Store.Read(ctx, &reads)
	for i, e := range edges {
		r := requests[i]
		if !r.home.Exists() || !follow.NeedsSettling(r.asked.Val()) || r.job.Exists() {
			continue
		}
		u := &store.Update{Partition: c.Store.PartitionOf(e.Entity)}
		u.IfUnchanged(r.home, r.asked, r.job)
		asked := "what is not a group"
		if e.Entity.Type.IsUser() {
			asked = "a user who is public"
		}
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("the %s waits for %s", e, asked), Repair: u, Then: func(ctx context.Context) error {
			_, err := c.Follows.Settle(ctx, e.Entity, []social.ID{e.User}, true)
			return err
		}})
	}
	return suspects, err
}

// blocks checks that no follow, request or close friend stands beside a block. That edge's home has the blocks in both directions.
func (c *checker) blocks(ctx context.Context) error {
	return c.eachEdge(ctx, social.Block, graph.ScanFans, confirming(c, c.tieFaults))
}

func (c *checker) tieFaults(ctx context.Context, blocks []social.Edge) (suspects []store.Fault, _ error) {
	type tie struct {
		edge        social.Edge
		home, block store.Score
	}
	var reads store.Reads
	var ties []tie
	for _, b := range blocks {
		home := graph.Home(c.Store, &reads, b)
		mirror := c.mirrorOf(b).Score(&reads, b.Entity.ID)
		for _, kind := range social.Ties {
			forth := social.Edge{Kind: kind, User: b.User, Entity: b.Entity}
			back := social.Edge{Kind: kind, User: b.Entity.ID, Entity: c.Store.Types.User(b.User)}
			ties = append(ties,
				tie{edge: forth, home: graph.Home(c.Store, &reads, forth), block: home},
				tie{edge: back, home: graph.Home(c.Store, &reads, back), block: mirror})
		}
	}
	err := c.Store.Read(ctx, &reads)
	for _, t := range ties {
		if t.home.Exists() && t.block.Exists() {
			suspects = append(suspects, c.mustGo(t.edge, social.Block, t.home, t.block))
		}
	}
	return suspects, err
}
