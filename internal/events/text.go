package events

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// An entry of a log cannot be changed, and only the oldest can go. So what must be erased with its user is kept beside
// the log: the actor's name and the app's data, which are a notification.created's text. Its name in store.EventTexts
// and the two indexes is the actor, a tab and the event's stamp.

// textsPerStep is how many texts one update removes.
const textsPerStep = 500

// Text is the part of a notification.created that goes with its actor.
type Text struct {
	ActorName string          `json:"actorName,omitempty"`
	Data      json.RawMessage `json:"data,omitempty"`
}

// Notification is what a notification.created tells of.
type Notification struct {
	User, Actor social.ID
	Ref         string // TYPE:ID, or "" if it has no entity
	Parent      string // of that entity, likewise
	RowType     string
	RowID       string
	Text
}

// LogNotification adds a notification.created to an update.
func LogNotification(u *store.Update, n Notification) {
	stamp := u.Log(notificationEvent(n))
	if n.ActorName == "" && len(n.Data) == 0 {
		return
	}
	name := textName(n.Actor, stamp)
	text, _ := json.Marshal(n.Text) // The data has been checked.
	u.Write("HSET", u.Partition.Key(store.EventTexts), name, string(text))
	u.Write("ZADD", u.Partition.Key(store.TextsByStamp), stamp, name)
	u.Write("ZADD", u.Partition.Key(store.TextsByActor), "0", name)
}

func textName(actor social.ID, stamp string) string { return string(actor) + "\t" + stamp }

// DropTexts adds the removal of some texts, by their names, to an update.
func DropTexts(u *store.Update, names ...string) {
	for _, name := range names {
		u.Write("HDEL", u.Partition.Key(store.EventTexts), name)
		u.Write("ZREM", u.Partition.Key(store.TextsByStamp), name)
		u.Write("ZREM", u.Partition.Key(store.TextsByActor), name)
	}
}

// addTexts gives the events of some entries the texts that they still have.
func (f *Feed) addTexts(ctx context.Context, entries []entry, events []Event) error {
	var reads store.Reads
	texts := make([]store.Field, len(entries))
	for i, e := range entries {
		if e.Type == notificationCreated {
			texts[i] = reads.Field(f.store.Partitions[e.partition], store.EventTexts, textName(e.Actor, store.Number(e.Stamp)))
		}
	}
	if err := f.store.Read(ctx, &reads); err != nil {
		return err
	}
	for i, text := range texts {
		if text.Exists() {
			_ = json.Unmarshal([]byte(text.Val()), &events[i].Text) // LogNotification wrote it.
		}
	}
	return nil
}

// dropOldTexts removes the texts of the events that have left a partition's log. What it misses, the next call removes.
func dropOldTexts(ctx context.Context, s *store.Store, p *store.Partition) error {
	upTo, err := lastOldText(ctx, s, p)
	for more := upTo > 0; more && err == nil; {
		var names []string
		if names, err = jobs.Due(ctx, s, p, store.TextsByStamp, upTo, textsPerStep); err != nil || len(names) == 0 {
			return err
		}
		u := store.Update{Partition: p}
		DropTexts(&u, names...)
		err = s.Write(ctx, u.Call())
		more = len(names) == textsPerStep
	}
	return store.UnlessWrongType(err)
}

// lastOldText returns a stamp up to which the texts have lost their events, or 0 if none has.
func lastOldText(ctx context.Context, s *store.Store, p *store.Partition) (social.Stamp, error) {
	var index, log store.Reads
	oldest := index.First(p, store.TextsByStamp)
	if err := s.Read(ctx, &index); err != nil {
		return 0, err
	}
	p.NoteFirst(store.TextsByStamp, oldest)
	if oldest.Len() == 0 {
		return 0, nil
	}
	stamp := oldest.At(0).Time
	read := ReadEntries(&log, p, Position{Stamp: stamp}, 1)
	if err := s.Read(ctx, &log); err != nil {
		return 0, err
	}
	switch kept := EntriesOf(read); {
	case len(kept) == 0:
		return index.Status(p).Clock, nil
	case kept[0].Stamp > stamp:
		return kept[0].Stamp - 1, nil
	}
	return 0, nil
}

// TextReads are the three places in which a text is kept.
type TextReads struct {
	Actor social.ID

	name             string
	stamp            string
	stored           store.Field
	byStamp, byActor store.Score
}

// ReadText queues the reads that check needs of a text.
func ReadText(reads *store.Reads, p *store.Partition, name string) TextReads {
	actor, stamp, _ := strings.Cut(name, "\t")
	return TextReads{
		Actor: social.ID(actor), name: name, stamp: store.Number(social.StampOfDigits(stamp)),
		stored:  reads.Field(p, store.EventTexts, name),
		byStamp: reads.Score(p, p.Key(store.TextsByStamp), name),
		byActor: reads.Score(p, p.Key(store.TextsByActor), name),
	}
}

// Check says what is wrong with the text, if anything, and adds the repair to an update.
func (t TextReads) Check(u *store.Update, isActorGone bool) string {
	u.IfUnchanged(t.stored, t.byStamp, t.byActor)
	var wrong string
	switch {
	case !t.stored.Exists() && !t.byStamp.Exists() && !t.byActor.Exists():
		return ""
	case !t.stored.Exists():
		wrong = "is indexed and not stored"
		DropTexts(u, t.name)
	case isActorGone:
		wrong = "outlived the deletion of its actor"
		DropTexts(u, t.name)
	case t.byStamp.Exists() && t.byActor.Exists():
		return ""
	default:
		wrong = "might never be erased"
		u.Write("ZADD", u.Partition.Key(store.TextsByStamp), t.stamp, t.name)
		u.Write("ZADD", u.Partition.Key(store.TextsByActor), "0", t.name)
	}
	return fmt.Sprintf("the text of the event of %q at %s %s", t.Actor, t.stamp, wrong)
}
