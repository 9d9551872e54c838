package like

import (
	"embed"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// The kinds of edge.
const (
	Like    social.Kind = "like"
	Dislike social.Kind = "dislike"
)

//go:embed *.lua
var files embed.FS

var rules = edge.Lua{Module: runner.NewModule(files, "like.lua", nil, access.Module)}

// Options are the settings of likes. An import ignores them.
type Options struct {
	Reactions     Reactions
	Dislikes      social.Types // that can be disliked
	PrivateLikers social.Types // whose likers only their owner and the backend see
}

// Kinds declares likes and dislikes.
func Kinds(options Options) []*edge.Kind {
	return []*edge.Kind{{
		KindInfo: social.KindInfo{Name: Like, Valued: true}, Counted: true, Partner: Dislike,
		Rules: rules, Derived: []edge.Part{credits{}},
		Prepare: options.prepareLike, Explain: access.Explain, Spell: options.Reactions.spell,
		HomeReaders: func(t social.Type) edge.Readers {
			if slices.Contains(options.PrivateLikers, t) {
				return edge.Owner
			}
			return edge.Insiders
		},
	}, {
		KindInfo: social.KindInfo{Name: Dislike}, Counted: true, Rare: true, Partner: Like,
		Rules: rules, Prepare: options.prepareDislike, Explain: access.Explain,
	}}
}

func (o Options) prepareLike(c *edge.Change) error {
	if c.Value == nil || *c.Value == "" {
		return nil
	}
	stored, err := normalize(*c.Value)
	if !c.Imported && !o.Reactions.has(stored) {
		return o.Reactions.errUnknown(*c.Value)
	}
	c.Value = &stored
	return err
}

func (o Options) prepareDislike(c *edge.Change) error {
	if c.Action != edge.Remove && !c.Imported && !slices.Contains(o.Dislikes, c.Entity.Type) {
		return social.Errorf(social.DislikesOff, "%s is not among --dislikes", c.Entity.Type.Name)
	}
	return nil
}
