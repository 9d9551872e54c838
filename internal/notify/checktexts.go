package notify

import (
	"context"
	"fmt"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// actorDeletion is what says whether an actor's deletion has finished.
type actorDeletion struct {
	record, local store.Record // their own, and the one in the partition that is being checked
	running       store.Score
}

func (s *Service) readActorDeletion(reads *store.Reads, p *store.Partition, actor social.ID) actorDeletion {
	user := s.store.Types.User(actor)
	home := s.store.PartitionOf(user)
	return actorDeletion{
		record:  reads.Record(home, user),
		local:   reads.Record(p, user),
		running: reads.Score(home, home.Key(store.Deletions), user.Ref()),
	}
}

func (d actorDeletion) isDone() bool { return d.record.Val().IsDeleted() && !d.running.Exists() }

// TextFaults checks that the deletion of its actor would find each text of an event, and has not left it.
func (s *Service) TextFaults(ctx context.Context, found []Sighting) (faults []store.Fault, _ error) {
	reads := store.Reads{Snapshot: true}
	texts := make([]events.TextReads, len(found))
	actors := make([]actorDeletion, len(found))
	for i, sighting := range found {
		texts[i] = events.ReadText(&reads, sighting.Partition, sighting.Field)
		actors[i] = s.readActorDeletion(&reads, sighting.Partition, texts[i].Actor)
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, text := range texts {
		u := &store.Update{Partition: found[i].Partition}
		u.IfUnchanged(actors[i].local)
		if wrong := text.Check(u, actors[i].isDone()); wrong != "" {
			faults = append(faults, store.Fault{Text: wrong, Repair: u})
		}
	}
	return faults, nil
}

// Authored returns the member that store.Authors must have for a field of store.Notifications, or "" if it needs none.
func Authored(field, stored string) string {
	if author := parseRow(stored).author(); author != "" {
		return parseField(field).byAuthor(author)
	}
	return ""
}

// AuthorFaults is TextFaults for the data in rows. Each sighting is a member that store.Authors has, or must have.
func (s *Service) AuthorFaults(ctx context.Context, found []Sighting) (faults []store.Fault, _ error) {
	reads := store.Reads{Snapshot: true}
	stored := make([]store.Field, len(found))
	indexed := make([]store.Score, len(found))
	actors := make([]actorDeletion, len(found))
	for i, sighting := range found {
		p := sighting.Partition
		actor, id := parseAuthored(sighting.Field)
		stored[i] = reads.Field(p, store.Notifications, id.field())
		indexed[i] = reads.Score(p, p.Key(store.Authors), sighting.Field)
		actors[i] = s.readActorDeletion(&reads, p, actor)
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, sighting := range found {
		actor, id := parseAuthored(sighting.Field)
		isStored := Authored(id.field(), stored[i].Val()) == sighting.Field
		u := &store.Update{Partition: sighting.Partition}
		u.IfUnchanged(stored[i], indexed[i], actors[i].local)
		var wrong string
		switch {
		case isStored && actors[i].isDone():
			wrong = "outlived the deletion of its actor"
			eraseAuthor(u, id, stored[i], actor)
		case isStored == indexed[i].Exists():
			continue
		case isStored:
			wrong = "might never be erased"
			changeAuthor(u, id, "", actor)
		default:
			wrong = "is indexed and not stored"
			u.Write("ZREM", u.Partition.Key(store.Authors), sighting.Field)
		}
		text := fmt.Sprintf("the data of %q in the notification %q of %q %s", actor, id.key, id.user, wrong)
		faults = append(faults, store.Fault{Text: text, Repair: u})
	}
	return faults, nil
}
