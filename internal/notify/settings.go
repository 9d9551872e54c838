package notify

import (
	"context"
	"maps"
	"slices"
	"strings"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxTypes is the most types that a user's settings, or a filter, can name.
const maxTypes = 50

// Mode says what a user wants of one type of notification.
type Mode string

// The modes.
const (
	On     Mode = "on"
	Silent Mode = "silent" // rows, but no notification.created
	Off    Mode = "off"    // no news
)

// Settings has a user's mode for each type. As it is stored, it leaves out those that are On.
type Settings map[string]Mode

// ParseSettings reads a field of store.NotificationSettings, such as "comment=off like=silent".
func ParseSettings(stored string) (settings Settings) {
	for pair := range strings.FieldsSeq(stored) {
		if settings == nil {
			settings = Settings{}
		}
		name, mode, _ := strings.Cut(pair, "=")
		settings[name] = Mode(mode)
	}
	return settings
}

// With returns the settings after some changes, as they are stored.
func (s Settings) With(changes Settings) Settings {
	result := Settings{}
	maps.Copy(result, s)
	maps.Copy(result, changes)
	maps.DeleteFunc(result, func(_ string, mode Mode) bool { return mode == On })
	return result
}

// Encode gives what ParseSettings reads.
func (s Settings) Encode() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		pairs = append(pairs, name+"="+string(s[name]))
	}
	return strings.Join(pairs, " ")
}

func (s Settings) write(u *store.Update, user social.ID) {
	if len(s) == 0 {
		u.Write("HDEL", u.Partition.Key(store.NotificationSettings), string(user))
	} else {
		u.Write("HSET", u.Partition.Key(store.NotificationSettings), string(user), s.Encode())
	}
}

// withoutDamage returns as many of the settings as pass Check.
func (s Settings) withoutDamage() Settings {
	sound := Settings{}
	for name, mode := range s {
		sound[name] = mode
		if sound.Check() != nil {
			delete(sound, name)
		}
	}
	return sound
}

func (s Settings) modeOf(rowType string) Mode {
	if mode, isSet := s[rowType]; isSet {
		return mode
	}
	return On
}

// Check refuses settings with too many types, or a type or a mode that cannot be.
func (s Settings) Check() error {
	if len(s) > maxTypes {
		return social.Errorf(social.InvalidRequest, "a user has settings for at most %d types", maxTypes)
	}
	for name, mode := range s {
		if err := checkType(name); err != nil {
			return err
		}
		if mode != On && mode != Silent && mode != Off {
			return social.Errorf(social.InvalidRequest, "the setting of %q is on, silent or off, not %.40q", name, mode)
		}
	}
	return nil
}

// Settings returns a user's settings, for that user.
func (s *Service) Settings(ctx context.Context, user social.ID) (Settings, error) {
	sc := s.screens.Open(ctx, social.Viewer{User: user})
	stored := sc.Reads.Field(s.store.PartitionOfUser(user), store.NotificationSettings, string(user))
	if _, err := fetchAsCaller(sc); err != nil {
		return nil, err
	}
	return ParseSettings(stored.Val()), nil
}

// ChangeSettings sets the mode of some types and keeps the others. It returns the result, and whether that is new.
func (s *Service) ChangeSettings(ctx context.Context, user social.ID, changes Settings) (result Settings, changed bool, err error) {
	return s.changeSettings(ctx, user, changes, false)
}

// ImportSettings is ChangeSettings for an import, which is no write through the API.
func (s *Service) ImportSettings(ctx context.Context, user social.ID, changes Settings) (changed bool, err error) {
	_, changed, err = s.changeSettings(ctx, user, changes, true)
	return changed, err
}

// changeSettings has no viewer, so that an import works in a partition that is closed.
func (s *Service) changeSettings(ctx context.Context, user social.ID, changes Settings, isImport bool) (result Settings, changed bool, err error) {
	if err := changes.Check(); err != nil {
		return nil, false, err
	}
	p := s.store.PartitionOfUser(user)
	err = s.store.Retry(string(user), func() error {
		var reads store.Reads
		record := reads.Record(p, s.store.Types.User(user))
		stored := reads.Field(p, store.NotificationSettings, string(user))
		if err := s.store.Read(ctx, &reads); err != nil {
			return err
		}
		if err := s.screens.RequireCaller(user, record.Val().Status); err != nil {
			return err
		}
		result = ParseSettings(stored.Val()).With(changes)
		if err := result.Check(); err != nil {
			return err
		}
		changed = result.Encode() != stored.Val()

		u := store.Update{Partition: p}
		u.IfUnchanged(record, stored)
		result.write(&u, user)
		if !isImport {
			events.NoteUnloggedWrite(&u)
		}
		u.NewStamp() // It moves the clock on, so that a loss of this write is noticed.
		return s.store.Write(ctx, u.Call())
	})
	return result, changed, err
}
