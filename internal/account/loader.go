package account

import (
	"context"
	"sync"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/notify"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Loader makes one import's writes of records, which log no events. Each method reports whether it changed anything.
// In a dry run the writes are kept in memory, so that later ones are judged as they would be in a real run. It is safe
// for concurrent use, by writes that do not depend on each other.
type Loader struct {
	service *Service
	reload  *events.Reload
	dryRun  bool

	mu      sync.Mutex
	planned map[social.Entity]social.Record // by a dry run
	texts   map[userText]string             // likewise
}

// userText names a user's field in one of the hashes of names, pictures and notification settings.
type userText struct {
	key  store.Key
	user social.ID
}

// NewLoader returns a Loader, which tells reload of the writes that move counts.
func (s *Service) NewLoader(reload *events.Reload, dryRun bool) *Loader {
	return &Loader{service: s, reload: reload, dryRun: dryRun, planned: map[social.Entity]social.Record{}, texts: map[userText]string{}}
}

// ifSet is nil for a field that a file lacks, which keeps what the store has. So an import never makes a user public.
func ifSet[T comparable](field T) *T {
	if field == *new(T) {
		return nil
	}
	return &field
}

// PutUser registers a user, with the fields that are set.
func (l *Loader) PutUser(ctx context.Context, user social.Entity, r social.Record, card screen.Card) (bool, error) {
	update := UserUpdate{
		Name: ifSet(card.Name), AvatarURL: ifSet(card.AvatarURL),
		Private: ifSet(r.Private), Deactivated: ifSet(r.Deactivated), SuspendedUntil: ifSet(r.SuspendedUntil), Quiet: true,
	}
	before, err := l.live(ctx, user)
	if err != nil {
		return false, err
	}
	if !l.dryRun {
		return l.service.PutUser(ctx, user.ID, update)
	}
	if err := update.check(); err != nil {
		return false, err
	}
	changed := l.plan(user, before, update.applyTo(before))
	for key, given := range map[store.Key]*string{store.Names: update.Name, store.Avatars: update.AvatarURL} {
		differs, err := l.planText(ctx, userText{key, user.ID}, func(text string) (string, error) { return updated(text, given), nil })
		if err != nil {
			return false, err
		}
		changed = changed || differs
	}
	return changed, nil
}

// PutEntity registers an entity, with the fields that are set. One from an export keeps its parent even if that is
// missing or too deep, and is then hidden.
func (l *Loader) PutEntity(ctx context.Context, e social.Entity, r social.Record, isExported bool) (changed bool, err error) {
	update := EntityUpdate{
		Owner: ifSet(r.Owner), Audience: ifSet(r.Audience), Parent: ifSet(r.Parent), Topics: ifSet(r.Topics),
		PublishedAt: ifSet(r.PublishedAt), Quiet: true, Unchecked: isExported,
	}
	if err := update.Check(e, l.service.Store.Types); err != nil {
		return false, err
	}
	if e.Type.IsUser() {
		return l.PutUser(ctx, e, social.Record{}, screen.Card{})
	}
	before, err := l.live(ctx, e)
	if err != nil {
		return false, err
	}
	if l.dryRun {
		changed, err = l.planEntity(ctx, e, before, update)
	} else {
		if updated(before.Owner, update.Owner) != before.Owner { // Its likes move to the new owner's likes received.
			l.reload.Require(ctx)
		}
		var registration Registration
		registration, err = l.service.PutEntity(ctx, e, update)
		changed = registration.Changed
	}
	if social.CodeOf(err) == social.NotFound {
		err = social.Errorf(social.NotFound, "%v; order the rows so that each parent comes before its children", err)
	}
	return changed, err
}

func (l *Loader) planEntity(ctx context.Context, e social.Entity, before social.Record, update EntityUpdate) (bool, error) {
	if update.Owner != nil {
		if _, err := l.live(ctx, l.service.Store.Types.User(*update.Owner)); err != nil {
			return false, err
		}
	}
	w := entityWrite{entity: e, after: update.applyTo(before, social.Record{})}
	if update.Parent != nil && !update.Unchecked {
		if err := l.service.checkAncestors(ctx, &w, l.records); err != nil {
			return false, err
		}
	}
	return l.plan(e, before, w.after), nil
}

// PutSettings changes a user's notification settings.
func (l *Loader) PutSettings(ctx context.Context, user social.Entity, changes notify.Settings) (bool, error) {
	if _, err := l.live(ctx, user); err != nil {
		return false, err
	}
	if !l.dryRun {
		return l.service.Inboxes.ImportSettings(ctx, user.ID, changes)
	}
	return l.planText(ctx, userText{store.NotificationSettings, user.ID}, func(stored string) (string, error) {
		settings := notify.ParseSettings(stored).With(changes)
		return settings.Encode(), settings.Check()
	})
}

// Delete deletes a user or an entity to the end, unless it is registered. It keeps the parent and the audience that it had.
func (l *Loader) Delete(ctx context.Context, e social.Entity, had social.Record) (bool, error) {
	if err := (EntityUpdate{Parent: &had.Parent, Audience: &had.Audience}).Check(e, l.service.Store.Types); err != nil {
		return false, err
	}
	records, err := l.records(ctx, e)
	switch {
	case err != nil:
		return false, err
	case records[0].Status == social.StatusRegistered: // It may have been restored since, and an old export must not wipe it.
		return false, social.Errorf(social.InvalidRequest,
			"%s is deleted in the file but registered in this store; if it should go, delete it through the API", e)
	case l.dryRun:
		l.mu.Lock()
		defer l.mu.Unlock()
		l.planned[e] = social.Record{Status: social.StatusDeleted}
		return !records[0].IsDeleted(), nil
	case !records[0].IsDeleted():
		l.reload.Require(ctx)
	}
	_, begun, err := l.service.begin(ctx, e, deletedQuietly, had)
	if err != nil {
		return false, err
	}
	return begun, l.service.finish(ctx, e)
}

// RefuseEdges sets the Err of each edge that its entity's record rules out in a way that its own writer cannot see.
//
// A request to what takes none would be loaded as a follow. That is right for a public user. It would admit its user
// to a group whose line is still to come, or to a private account that one person's export does not describe.
func (l *Loader) RefuseEdges(ctx context.Context, edges []*social.Import) {
	var requests []*social.Import
	var targets []social.Entity
	for _, edge := range edges {
		if edge.Err == nil && l.dryRun {
			edge.Err = l.refusePlannedDeletion(edge.Edge)
		}
		if edge.Err == nil && edge.Kind == social.Request && (edge.Exported || !edge.Entity.Type.IsUser()) {
			requests = append(requests, edge)
			targets = append(targets, edge.Entity)
		}
	}
	if requests == nil {
		return
	}
	records, err := l.records(ctx, targets...)
	for i, request := range requests {
		switch e := request.Entity; {
		case err != nil:
			request.Err = err
		case records[i].Status == social.StatusUnknown:
			request.Err = social.Errorf(social.NotFound, "%s is not registered, so this request would become a follow; load its settings first", e)
		case !e.Type.IsUser() && !records[i].IsDeleted() && !access.TakesRequests(records[i]):
			request.Err = social.Errorf(social.InvalidRequest, "%s takes no requests, since its audience is not members", e)
		}
	}
}

func (l *Loader) refusePlannedDeletion(edge social.Edge) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	screens := l.service.Screens
	if l.planned[l.service.Store.Types.User(edge.User)].IsDeleted() {
		return screens.RequireCaller(edge.User, social.StatusDeleted)
	}
	if l.planned[edge.Entity].IsDeleted() {
		return screens.Require(edge.Entity, social.StatusDeleted)
	}
	return nil
}

// records reads the store's, as a dry run's writes so far would have left them.
func (l *Loader) records(ctx context.Context, entities ...social.Entity) ([]social.Record, error) {
	records, err := l.service.Store.Records(ctx, entities...)
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := range records {
		if planned, found := l.planned[entities[i]]; found {
			records[i] = planned
		}
	}
	return records, err
}

// live returns a record, and fails if it is a tombstone.
func (l *Loader) live(ctx context.Context, e social.Entity) (social.Record, error) {
	records, err := l.records(ctx, e)
	if err != nil {
		return social.Record{}, err
	}
	if records[0].IsDeleted() {
		return social.Record{}, l.service.Screens.Require(e, social.StatusDeleted)
	}
	return records[0], nil
}

func (l *Loader) plan(e social.Entity, before, after social.Record) (changed bool) {
	after.Status = social.StatusRegistered
	l.mu.Lock()
	defer l.mu.Unlock()
	l.planned[e] = after
	return after != before
}

func (l *Loader) planText(ctx context.Context, field userText, change func(string) (string, error)) (changed bool, err error) {
	var reads store.Reads
	stored := reads.Field(l.service.Store.PartitionOfUser(field.user), field.key, string(field.user))
	if err := l.service.Store.Read(ctx, &reads); err != nil {
		return false, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	before, found := l.texts[field]
	if !found {
		before = stored.Val()
	}
	after, err := change(before)
	if err != nil || after == before {
		return false, err
	}
	l.texts[field] = after
	return true, nil
}
