package pages

import (
	"embed"

	"socialsvc/internal/edge"
	"socialsvc/internal/registry"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

//go:embed *.lua
var files embed.FS

var readRelations = runner.NewModule(files, "relations.lua",
	runner.Keys{"home": edge.HomeKey, "mirror": edge.MirrorKey}, edge.SettingsModule).Reader("read")

// User is a user as a row shows it to one viewer.
type User struct {
	ID social.ID
	registry.User

	HasFollowed, FollowsYou, HasRequested, HasBlocked, HasMuted bool
}

// Users describes up to edge.MaxPage users, in the order given.
func (r *Reader) Users(viewer social.Viewer, ids []social.ID) ([]User, error) {
	cards, err := registry.Users(r.edges, ids)
	if err != nil {
		return nil, err
	}
	users, args := make([]User, len(ids)), []string{string(viewer.User)}
	for i, id := range ids {
		users[i], args = User{ID: id, User: cards[id]}, append(args, string(id))
	}
	if viewer.User == "" || len(ids) == 0 {
		return users, nil
	}
	reply, err := r.edges.Run(runner.Call{
		Partition: r.edges.PartitionOfUser(viewer.User), Function: readRelations, Args: args, Cost: len(ids) / edge.RowsPerWrite,
	})
	if err != nil {
		return nil, err
	}
	for i := range users {
		u := &users[i]
		for list, has := range []*bool{&u.HasFollowed, &u.FollowsYou, &u.HasRequested, &u.HasBlocked, &u.HasMuted} {
			*has = reply.List(list).Bool(i)
		}
	}
	return users, nil
}
