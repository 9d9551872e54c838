package follow

import (
	"embed"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// The kinds of edge. A follow of anything but a user is a bookmark.
const (
	Follow  social.Kind = "follow"
	Request social.Kind = "request"
	Block   social.Kind = "block"
)

//go:embed *.lua
var files embed.FS

var (
	followModule  = runner.NewModule(files, "follow.lua", runner.Keys{"mirror": edge.MirrorKey}, access.Module, edge.KindsModule)
	requestModule = runner.NewModule(files, "request.lua", runner.Keys{"home": edge.HomeKey, "accepting": acceptingKey},
		followModule, edge.PairModule, jobs.Module)
	blockModule = runner.NewModule(files, "block.lua", nil, access.Module, edge.PairModule)
)

// Options are the settings of follows.
type Options struct {
	MaxFollowing int64        // 0 is no limit
	PublicTypes  social.Types // whose follow lists are for every insider
}

// Kinds declares follows, requests and blocks.
func Kinds(options Options) []*edge.Kind {
	readers := func(otherwise edge.Readers) func(social.Type) edge.Readers {
		return func(t social.Type) edge.Readers {
			if slices.Contains(options.PublicTypes, t) {
				return edge.Insiders
			} else if t.IsUser() {
				return edge.Owner
			}
			return otherwise
		}
	}
	explain := func(e social.Edge, code social.Code) error {
		if code == social.FollowingLimit {
			return social.Errorf(code, "a user can follow at most %d users", options.MaxFollowing)
		}
		return access.Explain(e, code)
	}
	return []*edge.Kind{{
		KindInfo: social.KindInfo{Name: Follow, Aliases: []string{"bookmark"}}, Counted: true, Partner: Request,
		Rules: edge.Lua{Module: followModule}, Settings: map[string]any{"limit": options.MaxFollowing},
		Prepare: edge.NotOfSelf(social.SelfFollow, "follow"), Explain: explain,
		HomeReaders: readers(edge.Backend), MirrorReaders: readers(edge.Owner),
	}, {
		KindInfo: social.KindInfo{Name: Request, UsersOnly: true}, Rare: true, Partner: Follow,
		Rules: requestRules{}, Prepare: edge.NotOfSelf(social.SelfFollow, "follow"), Explain: explain,
		HomeReaders: func(social.Type) edge.Readers { return edge.Owner },
	}, {
		KindInfo: social.KindInfo{Name: Block, UsersOnly: true}, Forbids: true,
		Rules: blockRules{}, Prepare: edge.NotOfSelf(social.SelfBlock, "block"),
	}}
}
