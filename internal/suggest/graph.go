package suggest

import (
	"context"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	graphModule = runner.NewModule(files, "graph.lua", runner.Keys{"home": edge.HomeKey, "mirror": edge.MirrorKey, "dismissed": dismissedKey},
		access.Module, dismissalsModule)

	readLists   = graphModule.Reader("lists")
	readAmong   = graphModule.Reader("among")
	screenUsers = graphModule.Reader("screen")
	readRecords = edge.RecordsModule.Reader("stored")
)

// step is the most members that one turn in the costly lane reads. Without scores they cost half as much.
const step = 2 * runner.CostlyStep

// side names one of a user's two lists, as graph.lua does.
type side string

const (
	followers side = "followers"
	follows   side = "follows"
)

// list is the newest part of one of a user's lists.
type list struct {
	user    social.ID
	members []social.ID
	total   int
}

// graph reads for one call by one viewer, in the costly lane, and counts the members that it reads.
type graph struct {
	edges  *edge.Repository
	viewer social.ID
	spent  int
}

// isPublic reports whether the settings let users read that list of each other. Whether one user's is
// open to the viewer is for graph.lua.
func (g *graph) isPublic(of side) bool {
	user := g.edges.Types.User(g.viewer)
	if of == followers {
		return access.ReadersOf(g.edges.HomeOf(follow.Follow, user)) == edge.Insiders
	}
	return access.ReadersOf(g.edges.MirrorOf(follow.Follow, user.ID, user.Type)) == edge.Insiders
}

// own reads one of the viewer's own lists, which it always may.
func (g *graph) own(ctx context.Context, of side, limit int) (list, error) {
	lists, err := g.read(ctx, of, []social.ID{g.viewer}, limit)
	if err != nil || len(lists) == 0 {
		return list{user: g.viewer}, err
	}
	return lists[0], nil
}

// lists reads up to `most` lists of some users, in their order, and at most `budget` members in all.
// A list that is empty or closed to the viewer is left out and takes nobody's place, and what a short
// one leaves of the budget goes to those after it.
func (g *graph) lists(ctx context.Context, of side, users []social.ID, most, budget int) (lists []list, err error) {
	for end := g.spent + budget; g.isPublic(of) && len(users) > 0 && len(lists) < most; {
		left := min(len(users), most-len(lists))
		limit := min((end-g.spent)/left, runner.CostlyStep)
		count := min(left, step/limit)
		read, err := g.read(ctx, of, users[:count], limit)
		if err != nil {
			return nil, err
		}
		lists, users = append(lists, read...), users[count:]
	}
	return lists, nil
}

func (g *graph) read(ctx context.Context, of side, users []social.ID, limit int) (lists []list, err error) {
	places, err := g.ask(ctx, readLists, users, limit, func(share []string) []string {
		return append([]string{string(g.viewer), string(of), runner.Number(limit)}, share...)
	})
	for i, p := range places {
		if members := idsOf(p.call.Reply.List(2*p.at + 1)); len(members) > 0 {
			lists, g.spent = append(lists, list{users[i], members, int(p.call.Reply.Int(2 * p.at))}), g.spent+len(members)
		}
	}
	return lists, err
}

// followedAmong returns, for each user whose follows are open to the viewer, those of the others whom it follows.
func (g *graph) followedAmong(ctx context.Context, users, others []social.ID) (map[social.ID][]social.ID, error) {
	found := map[social.ID][]social.ID{}
	for part := range slices.Chunk(users, step/len(others)) {
		places, err := g.ask(ctx, readAmong, part, len(others), func(share []string) []string {
			return slices.Concat([]string{string(g.viewer), runner.Number(len(share))}, share, textsOf(others))
		})
		if err != nil {
			return nil, err
		}
		g.spent += len(part) * len(others)
		for i, p := range places {
			followed := p.call.Reply.List(p.at)
			for j := range followed {
				found[part[i]] = append(found[part[i]], others[followed.Int(j)])
			}
		}
	}
	return found, nil
}

func (g *graph) records(ctx context.Context, users []social.ID) ([]edge.Record, error) {
	places, err := g.ask(ctx, readRecords, users, 1, func(share []string) []string {
		for i, id := range share {
			share[i] = g.edges.Types.User(social.ID(id)).Ref()
		}
		return share
	})
	records := make([]edge.Record, len(places))
	for i, p := range places {
		records[i] = edge.ParseRecord(p.call.Reply.Text(p.at))
	}
	g.spent += len(users)
	return records, err
}

// place is where a user stands among those of one call.
type place struct {
	call *runner.Call
	at   int
}

// ask takes one turn in the costly lane, with one call for each partition that has some of the users.
// Each user costs so many members. It returns no places if it fails.
func (g *graph) ask(ctx context.Context, function *runner.Function, users []social.ID, members int, args func(share []string) []string) ([]place, error) {
	var calls []*runner.Call
	places, byPartition := make([]place, len(users)), map[*store.Partition]*runner.Call{}
	for i, user := range users {
		p := g.edges.PartitionOfUser(user)
		call := byPartition[p]
		if call == nil {
			call = &runner.Call{Partition: p, Function: function}
			byPartition[p], calls = call, append(calls, call)
		}
		places[i], call.Args = place{call, len(call.Args)}, append(call.Args, string(user))
	}
	for _, call := range calls {
		call.Cost = len(call.Args) * members / edge.RowsPerWrite
		call.Args = args(call.Args)
	}
	if err := g.edges.DoCostly(ctx, calls...); err != nil {
		return nil, err
	}
	return places, nil
}

func idsOf(reply runner.Reply) []social.ID {
	ids := make([]social.ID, len(reply))
	for i := range reply {
		ids[i] = social.ID(reply.Text(i))
	}
	return ids
}

func textsOf(ids []social.ID) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = string(id)
	}
	return texts
}
