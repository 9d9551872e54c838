package feed

import (
	"context"
	"embed"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/like"
	"socialsvc/internal/pages"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// MaxLikers is the most likers that Likers gives for one entity.
const MaxLikers = 10

//go:embed *.lua
var files embed.FS

var (
	likersModule = runner.NewModule(files, "likers.lua", runner.Keys{"home": edge.HomeKey, "mirror": edge.MirrorKey},
		access.Module, edge.ValuesModule)

	readFollows    = likersModule.Reader("follows")
	findLikers     = likersModule.Reader("find")
	readStandings  = likersModule.Reader("standings")
	describeLikers = likersModule.Reader("describe")
)

// Likers returns up to so many likers for each of the states that the viewer has just read: those whom
// it follows and then others, each group newest first. It leaves out the viewer and whoever it has
// blocked or muted. An entity whose likers it may not read has none. The cost does not grow with an
// entity's likes.
func (s *Service) Likers(ctx context.Context, viewer social.Viewer, states []State, wanted int) ([][]pages.Row, error) {
	search := likerSearch{edges: s.edges, viewer: viewer, wanted: wanted, chosen: map[social.Entity][]social.ID{}}
	var liked []social.Entity
	for _, state := range states {
		if state.Likes.Count > 0 && !slices.Contains(liked, state.Entity) { // What is hidden or deleted counts none.
			liked = append(liked, state.Entity)
		}
	}
	if err := search.run(ctx, liked); err != nil {
		return nil, err
	}
	byEntity, err := s.describe(viewer, search.chosen)
	rows := make([][]pages.Row, len(states))
	for i, state := range states {
		rows[i] = byEntity[state.Entity]
	}
	return rows, err
}

// describe gives each liker its time, its reaction and its user. It drops one whose like has just gone.
func (s *Service) describe(viewer social.Viewer, chosen map[social.Entity][]social.ID) (map[social.Entity][]pages.Row, error) {
	var calls []*runner.Call
	var entities []social.Entity
	var ids []social.ID
	for e, likers := range chosen {
		if len(likers) > 0 {
			calls = append(calls, &runner.Call{Partition: s.edges.PartitionOf(e), Function: describeLikers, Args: appendIDs([]string{e.Ref()}, likers)})
			entities, ids = append(entities, e), append(ids, likers...)
		}
	}
	if err := s.edges.Do(calls...); err != nil {
		return nil, err
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	users, err := s.pages.Users(viewer, ids)
	if err != nil {
		return nil, err
	}

	rows := make(map[social.Entity][]pages.Row, len(entities))
	for i, e := range entities {
		times, reactions := calls[i].Reply.List(0), calls[i].Reply.List(1)
		for j, id := range chosen[e] {
			at, _ := slices.BinarySearch(ids, id)
			row := pages.Row{Row: social.Row{ID: id, Time: social.Stamp(times.Int(j))}, User: users[at]}
			if reactions != nil {
				row.Value = s.edges.Kind(like.Like).Spelled(reactions.Text(j))
			}
			if times.Bool(j) {
				rows[e] = append(rows[e], row)
			}
		}
	}
	return rows, nil
}

func appendIDs(args []string, ids []social.ID) []string {
	for _, id := range ids {
		args = append(args, string(id))
	}
	return args
}
