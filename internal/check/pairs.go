package check

import (
	"context"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// Sighting is an edge as one of its halves has it.
type Sighting struct {
	social.Edge
	time   social.Stamp
	atHome bool
}

// EachEdge gives examine every edge of a kind, as its home has it, a batch at a time.
func (c *Checker) EachEdge(ctx context.Context, kind social.Kind, examine func([]Sighting) error) error {
	return c.walk(ctx, kind, c.Edges.ScanHomes, examine)
}

func (c *Checker) walk(ctx context.Context, kind social.Kind,
	scan func(context.Context, social.Kind, func(edge.List) error) error, examine func([]Sighting) error,
) error {
	return InBatches(ctx, c, func(add func(Sighting) error) error {
		return scan(ctx, kind, func(list edge.List) error {
			return c.Edges.Each(list, func(row social.Row) error { return add(Sighting{list.Edge(row.ID), row.Time, list.IsHome}) })
		})
	}, examine)
}

// CallAt returns a call at an edge's home, with its kind, user, the user's partition and TYPE:ID.
func (c *Checker) CallAt(function *runner.Function, e social.Edge) *runner.Call {
	away := runner.Number(c.Edges.PartitionOfUser(e.User).Index)
	return &runner.Call{Partition: c.Edges.PartitionOf(e.Entity), Function: function, Args: []string{string(e.Kind), string(e.User), away, e.Entity.Ref()}}
}

// pairs checks that both halves of every edge exist with one time, that it does not stand beside its
// partner, and that neither end is deleted.
func (c *Checker) pairs(ctx context.Context) error {
	for _, kind := range c.Edges.Kinds {
		err := c.EachEdge(ctx, kind.Name, func(batch []Sighting) error {
			c.homes += len(batch)
			if err := c.compareHalves(batch); err != nil {
				return err
			}
			if kind.Rare {
				if err := c.rare(kind, batch); err != nil {
					return err
				}
			}
			return c.leftovers(batch)
		})
		if err == nil {
			err = c.walk(ctx, kind.Name, c.Edges.ScanMirrors, c.compareHalves)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Checker) compareHalves(batch []Sighting) error {
	lookups := make([]*runner.Call, len(batch))
	for i, s := range batch {
		if s.atHome {
			lookups[i] = edge.Lookup(c.Edges.MirrorOf(s.Kind, s.User, s.Entity.Type), s.Entity.ID)
		} else {
			lookups[i] = edge.Lookup(c.Edges.HomeOf(s.Kind, s.Entity), s.User)
		}
	}
	if err := c.Edges.Do(lookups...); err != nil {
		return err
	}
	var probes []Probe
	for i, s := range batch {
		if other := lookups[i].Reply; !other.Bool(0) || other.Int(0) != int64(s.time) {
			probes = append(probes, Probe{
				To: c.Edges.PartitionOfUser(s.User), Topic: string(s.Kind), User: s.User, Entity: s.Entity,
				Report: func(held, truth string) { c.reportPair(s.Edge, held, truth) },
			})
		}
	}
	return c.Ask(probes)
}

func (c *Checker) reportPair(e social.Edge, mirror, home string) {
	times := runner.Reply{home, mirror}
	switch {
	case mirror == "":
		c.Fault("half edge: the %s has no mirror", e)
	case home == "":
		c.Fault("half edge: the %s has only a mirror", e)
	default:
		c.Fault("times differ: the %s has %s at home and %s in its mirror", e, social.Stamp(times.Int(0)), social.Stamp(times.Int(1)))
	}
}

func (c *Checker) rare(kind *edge.Kind, batch []Sighting) error {
	calls := make([]*runner.Call, len(batch))
	for i, s := range batch {
		calls[i] = c.CallAt(verifyRare, s.Edge)
	}
	err := c.Judge(calls, func(i int, _ runner.Reply) { c.Fault("the %s stands beside a %s", batch[i].Edge, kind.Partner) })
	for i := 0; err == nil && i < len(calls); i++ {
		if calls[i].Reply.Bool(1) {
			c.Fault("the %s is overlooked: its partition says that it holds no %s", batch[i].Edge, kind.Name)
		}
	}
	return err
}
