package list

import (
	"github.com/maypok86/otter/v2"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxReactionHints bounds the memory of Reactions.hints.
const maxReactionHints = 20_000

// Reactions has the setting, and remembers which reactions entities were last seen to have.
//
// Each reaction in use has its own list, and a script must be given the key of each. So a caller starts from a
// hint. The script names the reactions that are really in use, and if one was missing the caller tries again.
type Reactions struct {
	social.Reactions
	hints *otter.Cache[social.Entity, []string]
}

// NewReactions returns a Reactions with no hints.
func NewReactions(setting social.Reactions) *Reactions {
	return &Reactions{setting, otter.Must(&otter.Options[social.Entity, []string]{MaximumSize: maxReactionHints})}
}

// Hint returns the reactions that an entity probably has, as they are stored. The caller must not change them.
func (r *Reactions) Hint(e social.Entity) []string {
	names, _ := r.hints.GetIfPresent(e)
	return names
}

// SetHint takes the reactions that a script has named.
func (r *Reactions) SetHint(e social.Entity, names []string) {
	if len(names) > 0 {
		r.hints.Set(e, names)
	}
}

// ReactionsOf returns the stored reaction, or "", of each of some likes. It takes two round trips.
func ReactionsOf(s *store.Store, do store.Doer, likes []social.Edge) ([]string, error) {
	var first, second store.Reads
	inUse := map[social.Entity]store.Value{}
	for _, like := range likes {
		if _, listed := inUse[like.Entity]; !listed {
			p := s.PartitionOf(like.Entity)
			inUse[like.Entity] = first.Command(p, "ZRANGE", p.ReactionNames(like.Entity), "0", "-1")
		}
	}
	if err := do(first.Calls...); err != nil {
		return nil, err
	}

	scores := make([][]store.Value, len(likes))
	for i, like := range likes {
		p := s.PartitionOf(like.Entity)
		for _, name := range inUse[like.Entity].Reply().Texts() {
			scores[i] = append(scores[i], second.Score(p, p.Reactors(like.Entity, name), string(like.User)))
		}
	}
	if err := do(second.Calls...); err != nil {
		return nil, err
	}
	reactions := make([]string, len(likes))
	for i, like := range likes {
		for j, score := range scores[i] {
			if score.Exists() {
				reactions[i] = inUse[like.Entity].Reply().At(j).Text()
			}
		}
	}
	return reactions, nil
}

// Reactions is ReactionsOf for some rows of a list. It reads nothing for another kind than likes, or if the
// list's partition has never seen a reaction.
func (l List) Reactions(s *store.Store, rows []social.Row, partition store.Status) ([]string, error) {
	if l.Kind != social.Like || !partition.HasReactions {
		return make([]string, len(rows)), nil
	}
	likes := make([]social.Edge, len(rows))
	for i, row := range rows {
		likes[i] = l.Edge(row.ID)
	}
	return ReactionsOf(s, s.Do, likes)
}
