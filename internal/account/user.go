package account

import (
	"cmp"
	"context"
	"net/url"

	"socialsvc/internal/events"
	"socialsvc/internal/follow"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	maxNameBytes   = 256
	maxAvatarBytes = 2048
)

// UserUpdate changes a user. A nil field is kept, and a zero one cleared.
type UserUpdate struct {
	Name, AvatarURL      *string
	Private, Deactivated *bool
	SuspendedUntil       *social.Stamp
	Restore              bool // start afresh if they have been deleted
	Quiet                bool // whether it is an import's

	erasedAt social.Stamp // the ErasedValue of a restore that is made again
}

func (u UserUpdate) check() error {
	name, avatar := updated("", u.Name), updated("", u.AvatarURL)
	if len(name) > maxNameBytes {
		return social.Errorf(social.InvalidRequest, "name is at most %d bytes, and this one has %d", maxNameBytes, len(name))
	}
	if len(avatar) > maxAvatarBytes {
		return social.Errorf(social.InvalidRequest, "avatarUrl is at most %d bytes, and this one has %d", maxAvatarBytes, len(avatar))
	}
	address, err := url.Parse(avatar)
	if avatar != "" && (err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https")) {
		return social.Errorf(social.InvalidRequest, "avatarUrl must be an http or https address, not %.80q", avatar)
	}
	return nil
}

// applyTo returns a user's record after the update.
func (u UserUpdate) applyTo(record social.Record) social.Record {
	record.Private = updated(record.Private, u.Private)
	record.Deactivated = updated(record.Deactivated, u.Deactivated)
	record.SuspendedUntil = updated(record.SuspendedUntil, u.SuspendedUntil)
	record.RestoredAt = cmp.Or(u.erasedAt, record.RestoredAt)
	return record
}

// PutUser registers a user, and reports whether that changed anything. A change of privacy,
// deactivation or suspension binds every request that starts after it has succeeded.
func (s *Service) PutUser(ctx context.Context, id social.ID, update UserUpdate) (changed bool, err error) {
	if err := update.check(); err != nil {
		return false, err
	}
	user := s.Store.Types.User(id)
	p := s.Store.PartitionOf(user)
	if updated(false, update.Private) || updated(false, update.Deactivated) {
		if err := s.Store.EnablePrivacy(ctx, p); err != nil {
			return false, err
		}
	}
	err = s.Store.Retry(user.Ref(), func() (err error) {
		u := &store.Update{Partition: p}
		if changed, err = s.planUser(ctx, u, user, update); err != nil {
			return err
		}
		return s.Relay.Write(ctx, u.Call())
	})
	if err != nil {
		return false, err
	}
	if update.Private != nil && !*update.Private {
		s.Follows.Accepting.Wake(p)
	}
	if update.SuspendedUntil != nil || update.Deactivated != nil {
		err = s.Relay.Enforce(ctx, s.Relay.From(p)...)
	}
	return changed, err
}

// planUser reads a user, adds the writes of an update, and reports whether they change anything.
func (s *Service) planUser(ctx context.Context, u *store.Update, user social.Entity, update UserUpdate) (changed bool, err error) {
	var reads store.Reads
	p, id := u.Partition, string(user.ID)
	stored, deleting := reads.Record(p, user), reads.Score(p, p.Key(store.Deletions), user.Ref())
	name, avatar := reads.Field(p, store.Names, id), reads.Field(p, store.Avatars, id)
	requests := reads.Exists(p, p.Fans(social.Request, user))
	if err := s.Store.Read(ctx, &reads); err != nil {
		return false, err
	}
	before := stored.Val()
	live, err := revive(user, before, update.Restore, deleting.Exists())
	if err != nil {
		return false, err
	}
	after := update.applyTo(live)

	u.IfUnchanged(stored, name, avatar)
	if after != before { // The stamp moves the partition's version on, whether or not it is used.
		u.Write("HSET", p.Key(store.Records), user.Ref(), after.EncodeAt(u.NewStamp()))
	}
	setText(u, store.Names, id, name.Val(), update.Name)
	setText(u, store.Avatars, id, avatar.Val(), update.AvatarURL)
	changed = !u.IsEmpty()
	if changed && !update.Quiet {
		u.Log(events.OfRecord(events.Updated, user, "", ""))
	}

	if entry := entryOf(user, before, after, update.values(before.IsDeleted()), update.Quiet); entry != nil {
		u.Journal(s.Store, *entry)
	}
	if after.Copy() != before.Copy() {
		s.postCopy(u, user, after, "", s.Relay.From(p)...)
	}
	if update.Private != nil && !after.Private { // Going public accepts every request, in the background.
		u.IfUnchanged(requests)
		if requests.Val() > 0 {
			u.Write("ZADD", p.Key(store.Accepting), "0", follow.JobOf(user))
		}
	}
	return changed, nil
}

func setText(u *store.Update, key store.Key, user, before string, update *string) {
	switch text := updated(before, update); text {
	case before:
	case "":
		u.Write("HDEL", u.Partition.Key(key), user)
	default:
		u.Write("HSET", u.Partition.Key(key), user, text)
	}
}

// postCopy tells other partitions of a user's tombstone, suspension or deactivation, or of its end. pending is the
// update's stamp for a tombstone that it makes.
func (s *Service) postCopy(u *store.Update, user social.Entity, record social.Record, pending string, routes ...relay.Route) {
	body := relay.Message{Topic: relay.Record, User: user.ID, Ref: user.Ref(), Value: relay.RecordValue(record, pending)}.Body()
	for _, route := range routes {
		u.Post(route.To, body)
	}
}

// ResendCopy gives a partition a user's Copy as it now is, after that partition has lost a write to it.
func (s *Service) ResendCopy(ctx context.Context, user social.Entity, to *store.Partition) error {
	route := relay.Route{From: s.Store.PartitionOf(user), To: to}
	err := s.Store.Retry(user.Ref(), func() error {
		var reads store.Reads
		record := reads.Record(route.From, user)
		if err := s.Store.Read(ctx, &reads); err != nil {
			return err
		}
		u := &store.Update{Partition: route.From}
		u.IfUnchanged(record)
		s.postCopy(u, user, record.Val(), "", route)
		return s.Store.Write(ctx, u.Call())
	})
	if err != nil {
		return err
	}
	return s.Relay.Flush(ctx, route)
}

// revive returns the record that a PUT starts from, which is a fresh one if it restores what was deleted.
func revive(e social.Entity, record social.Record, restore, isBeingDeleted bool) (social.Record, error) {
	switch {
	case !record.IsDeleted():
		record.Status = social.StatusRegistered
		return record, nil
	case !restore:
		return record, social.Errorf(social.Deleted, `%s has been deleted; send "restore": true to start it afresh`, e)
	case isBeingDeleted:
		return record, social.Errorf(social.DeletionRunning, "%s is still being deleted; restore it once that is done", e)
	}
	return social.Record{Status: social.StatusRegistered, RestoredAt: social.Pending}, nil
}
