// Package registry keeps what the backend says of users and entities: that they exist, their names,
// their owners, and the settings that say who may see them and who may act.
package registry

import (
	"context"
	"embed"

	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

//go:embed *.lua
var files embed.FS

var (
	module = runner.NewModule(files, "registry.lua", runner.Keys{"running": deletion.RunningKey},
		edge.KindsModule, edge.MarkerModule, edge.LogModule, CardsModule)

	putUser   = module.Writer("putUser")
	putEntity = module.Writer("putEntity")
)

// ownerDeleted is registry.lua's refusal of an owner.
const ownerDeleted social.Code = "owner_deleted"

// Service registers users and entities.
type Service struct {
	edges *edge.Repository
	relay *relay.Relay
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay) *Service {
	return &Service{edges: edges, relay: relay}
}

// UserUpdate changes a user. A nil field is kept, and a zero one cleared.
type UserUpdate struct {
	Name, AvatarURL *string
	Private         *bool
	SuspendedUntil  *social.Stamp
	Restore         bool // start afresh if it has been deleted
}

// EntityUpdate changes an entity. A nil field is kept, and an empty one cleared.
type EntityUpdate struct {
	Owner    *social.ID
	Audience *social.Audience
	Restore  bool // start afresh if it has been deleted
}

// Registration is an entity after an update.
type Registration struct {
	Owner    social.ID
	Audience social.Audience
	Changed  bool
}

// PutUser registers a user, and reports whether that changed anything. A change of privacy or
// suspension binds every request that starts after it has succeeded.
func (s *Service) PutUser(id social.ID, update UserUpdate) (changed bool, err error) {
	name, avatar := updateOf(update.Name, asText), updateOf(update.AvatarURL, asText)
	if err := checkCard(Card{name[min(1, len(name)):], avatar[min(1, len(avatar)):]}); err != nil {
		return false, err
	}
	access := updateOf(update.Private, func(bool) string { return "private" })
	if err := s.guard(len(access) > 1); err != nil {
		return false, err
	}
	user := s.edges.Types.User(id)
	call := &runner.Call{Partition: s.edges.PartitionOf(user), Function: putUser, Args: []string{
		string(id), runner.Flag(update.Restore), name, avatar, access, updateOf(update.SuspendedUntil, runner.Number),
	}}
	if err := s.edges.Do(call); err != nil {
		return false, explain(user, err)
	}
	if update.SuspendedUntil == nil {
		s.relay.TryDeliver(call.Signals)
	} else if err := s.relay.Enforce(s.relay.From(call.Partition)...); err != nil {
		return false, err
	}
	return call.Reply.Bool(0), nil
}

// PutEntity registers an entity. What its owner earns from it moves to a new owner.
func (s *Service) PutEntity(e social.Entity, update EntityUpdate) (Registration, error) {
	owner, audience := updateOf(update.Owner, asText), updateOf(update.Audience, asText)
	if e.Type.IsUser() {
		if update.Owner != nil && *update.Owner != e.ID {
			return Registration{}, social.Errorf(social.InvalidRequest, "a user owns itself, so the ownerId of %s cannot change", e)
		} else if len(audience) > 1 {
			return Registration{}, social.Errorf(social.InvalidRequest, "a user takes no audience; set isPrivate with PUT /v1/users/{id}")
		}
		changed, err := s.PutUser(e.ID, UserUpdate{Restore: update.Restore})
		return Registration{Owner: e.ID, Changed: changed}, err
	}

	var ownerHome string
	if len(owner) > 1 {
		ownerHome = runner.Number(s.edges.PartitionOfUser(*update.Owner).Index)
		if err := s.requireOwner(*update.Owner); err != nil {
			return Registration{}, err
		}
	}
	if len(audience) > 1 {
		if err := update.Audience.Check(); err != nil {
			return Registration{}, err
		} else if err := s.guard(true); err != nil {
			return Registration{}, err
		}
	}
	call := &runner.Call{Partition: s.edges.PartitionOf(e), Function: putEntity, Args: []string{e.Ref(), runner.Flag(update.Restore), owner, audience, ownerHome}}
	if err := s.edges.Do(call); social.CodeOf(err) == ownerDeleted {
		return Registration{}, s.edges.Require(s.edges.Types.User(*update.Owner), edge.Deleted)
	} else if err != nil {
		return Registration{}, explain(e, err)
	}
	s.relay.TryDeliver(call.Signals)
	return Registration{social.ID(call.Reply.Text(1)), social.Audience(call.Reply.Text(2)), call.Reply.Bool(0)}, nil
}

// guard readies the store for a setting that hides something.
func (s *Service) guard(hides bool) error {
	if !hides {
		return nil
	}
	return s.edges.Guard(context.Background())
}

// requireOwner refuses an owner that had to be registered and is not.
func (s *Service) requireOwner(id social.ID) error {
	owner := s.edges.Types.User(id)
	if s.edges.Require(owner, edge.Unknown) == nil {
		return nil
	}
	records, err := s.edges.Records(owner)
	if err != nil {
		return err
	}
	return s.edges.Require(owner, records[0].Status)
}

func explain(e social.Entity, err error) error {
	switch social.CodeOf(err) {
	case social.Deleted:
		return social.Errorf(social.Deleted, `%s has been deleted; send "restore": true to start it afresh`, e)
	case social.DeletionRunning:
		return social.Errorf(social.DeletionRunning, "%s is still being deleted; restore it once that is done", e)
	}
	return err
}

// updateOf gives a field as the scripts take it: "" to keep it, "=" to clear it, or "=" and its text.
func updateOf[T comparable](field *T, text func(T) string) string {
	switch {
	case field == nil:
		return ""
	case *field == *new(T):
		return "="
	}
	return "=" + text(*field)
}

func asText[T ~string](field T) string { return string(field) }
