package registry

import (
	"net/url"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	maxNameBytes   = 256
	maxAvatarBytes = 2048
)

var (
	// CardsModule is the Lua of names and pictures. As a part of the table it erases a deleted user's.
	CardsModule = runner.NewModule(files, "cards.lua", runner.Keys{
		"names": {Type: store.Hash, Pattern: "socialsvc:names"}, "avatars": {Type: store.Hash, Pattern: "socialsvc:avatars"},
	}, edge.RecordsModule)

	readCards = CardsModule.Reader("read")
)

// Card is how a user is shown. Either field may be empty.
type Card struct{ Name, AvatarURL string }

// User is a card with its user's record.
type User struct {
	Card
	edge.Record
}

// Users reads up to edge.MaxPage users, in one round trip to each server.
func Users(edges *edge.Repository, ids []social.ID) (map[social.ID]User, error) {
	var calls []*runner.Call
	byPartition := map[*store.Partition]*runner.Call{}
	for _, id := range ids {
		p := edges.PartitionOfUser(id)
		call := byPartition[p]
		if call == nil {
			call = &runner.Call{Partition: p, Function: readCards}
			byPartition[p], calls = call, append(calls, call)
		}
		call.Args = append(call.Args, string(id))
		call.Cost = len(call.Args) / edge.RowsPerWrite
	}
	if err := edges.Do(calls...); err != nil {
		return nil, err
	}
	users := make(map[social.ID]User, len(ids))
	for _, call := range calls {
		for i, id := range call.Args {
			users[social.ID(id)] = UserAt(call.Reply, i)
		}
	}
	return users, nil
}

// UserAt reads one user from a reply of cards.read.
func UserAt(reply runner.Reply, i int) User {
	return User{Card{reply.List(0).Text(i), reply.List(1).Text(i)}, edge.ParseRecord(reply.List(2).Text(i))}
}

func checkCard(card Card) error {
	if len(card.Name) > maxNameBytes {
		return social.Errorf(social.InvalidRequest, "name is at most %d bytes, and this one has %d", maxNameBytes, len(card.Name))
	}
	if len(card.AvatarURL) > maxAvatarBytes {
		return social.Errorf(social.InvalidRequest, "avatarUrl is at most %d bytes, and this one has %d", maxAvatarBytes, len(card.AvatarURL))
	}
	address, err := url.Parse(card.AvatarURL)
	if card.AvatarURL != "" && (err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https")) {
		return social.Errorf(social.InvalidRequest, "avatarUrl must be an http or https address, not %.80q", card.AvatarURL)
	}
	return nil
}
