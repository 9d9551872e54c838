package list

import (
	_ "embed"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// MaxStates is the most entities that one call of States may ask for.
const MaxStates = 100

// maxAttempts bounds how often a read starts over because the entity has gained a reaction.
const maxAttempts = 20

//go:embed counts.lua
var countsLua string

var countsScript = store.ReadScript("counts.lua", countsLua)

// Counts says which parts of a social.State are wanted.
type Counts int

// The parts.
const (
	Likes   Counts = 1 << iota // with reactions and dislikes
	Follows                    // with the viewer's request
)

// State reads an entity that exists.
func (r *Reader) State(viewer social.Viewer, e social.Entity, wanted Counts) (social.State, error) {
	states, subjects, err := r.states(viewer, []social.Entity{e}, wanted)
	if err != nil {
		return social.State{}, err
	}
	return states[0], r.gate.Require(e, subjects[0].Record.Status)
}

// States reads up to MaxStates entities in one round trip to each server, and one more if any of their owners has
// to be asked about. One that does not exist reads as zeros.
func (r *Reader) States(viewer social.Viewer, entities ...social.Entity) ([]social.State, error) {
	states, _, err := r.states(viewer, entities, Likes|Follows)
	return states, err
}

// count is the read of one entity.
type count struct {
	store.Call
	entity    social.Entity
	wanted    Counts
	reactions []string // whose lists it reads
}

func (r *Reader) states(viewer social.Viewer, entities []social.Entity, wanted Counts) ([]social.State, []access.Subject, error) {
	counts := make([]count, len(entities))
	for i, e := range entities {
		counts[i].entity, counts[i].wanted = e, wanted
		if wanted&Likes != 0 {
			counts[i].reactions = r.Reactions.Hint(e)
		}
	}
	if err := r.count(viewer, counts); err != nil {
		return nil, nil, err
	}

	subjects := make([]access.Subject, len(entities))
	for i, e := range entities {
		subjects[i] = access.Subject{Entity: e, Record: social.ParseRecord(counts[i].Reply.At(0).Text())}
		if !e.Type.IsUser() { // Even a private user's counts are public.
			subjects[i].Partition = counts[i].Status
		}
	}
	refusals, err := r.gate.Refusals(r.store.Do, viewer, subjects...)
	if err != nil {
		return nil, nil, err
	}
	states := make([]social.State, len(entities))
	for i, e := range entities {
		states[i] = social.State{Entity: e, Version: social.Stamp(counts[i].Status.Clock), Hidden: refusals[i] != ""}
		if r.gate.Require(e, subjects[i].Record.Status) == nil {
			counts[i].fill(&states[i], r.Reactions)
		}
	}
	return states, subjects, nil
}

// count runs the script, and runs it again for an entity that has a reaction whose list it was not given.
func (r *Reader) count(viewer social.Viewer, counts []count) error {
	calls := make([]*store.Call, 0, len(counts))
	for attempt := range maxAttempts {
		calls = calls[:0]
		for i := range counts {
			c := &counts[i]
			if inUse := c.Reply.At(1).Texts(); slices.ContainsFunc(inUse, func(name string) bool { return !slices.Contains(c.reactions, name) }) {
				c.reactions = slices.Compact(slices.Sorted(slices.Values(append(inUse, c.reactions...))))
				r.Reactions.SetHint(c.entity, inUse)
			} else if attempt > 0 {
				continue
			}
			c.prepare(r.store.PartitionOf(c.entity), viewer)
			calls = append(calls, &c.Call)
		}
		if len(calls) == 0 {
			return nil
		} else if err := r.store.Do(calls...); err != nil {
			return err
		}
	}
	return social.Errorf(social.Unavailable, "an entity's reactions kept changing")
}

// prepare names the lists in the order in which fill reads them.
func (c *count) prepare(p *store.Partition, viewer social.Viewer) {
	e, keys := c.entity, make([]string, 0, 5+len(c.reactions))
	if c.wanted&Follows != 0 {
		if keys = append(keys, p.Fans(social.Follow, e)); e.Type.IsUser() {
			keys = append(keys, p.Fans(social.Request, e))
		}
	}
	if c.wanted&Likes != 0 {
		keys = append(keys, p.Fans(social.Like, e), p.Fans(social.Dislike, e))
		for _, name := range c.reactions {
			keys = append(keys, p.Reactors(e, name))
		}
	}
	lists := len(keys)
	if c.wanted&Likes != 0 {
		keys = append(keys, p.ReactionNames(e))
	}
	c.Call = store.Call{Partition: p, Script: countsScript, Keys: keys, Args: []string{e.Ref(), store.Number(lists), string(viewer.User)}}
}

// fill completes a state. One that is hidden gets only the viewer's own edges.
func (c *count) fill(s *social.State, spelling *Reactions) {
	at := 0
	next := func() (count int64, has bool) {
		if at += 2; !s.Hidden {
			count = c.Reply.At(at).Int()
		}
		return count, c.Reply.At(at + 1).Bool()
	}
	if c.wanted&Follows != 0 {
		if s.FollowerCount, s.HasFollowed = next(); c.entity.Type.IsUser() {
			_, s.HasRequested = next()
		}
	}
	if c.wanted&Likes != 0 {
		s.LikeCount, s.HasLiked = next()
		s.DislikeCount, s.HasDisliked = next()
		for _, name := range c.reactions {
			count, has := next()
			if s.AddReaction(spelling.Spell(name), count); has {
				s.Reaction = spelling.Spell(name)
			}
		}
	}
}
