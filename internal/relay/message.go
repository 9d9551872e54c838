package relay

import (
	_ "embed"
	"fmt"
	"strings"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed deliver.lua
var deliverLua string

var deliverScript = graph.Script("deliver.lua", graph.ListingLua+deliverLua, store.Credits)

// The topics of messages. The name of each kind of edge is also one: its value is the score of the user's half.
const (
	Credit    = "credit"    // the value is the count of likes of an entity that the user owns
	Published = "published" // the value is the time of an entity in the user's timeline
	Listed    = "listed"    // the User is the TYPE:ID of another place, and the value is from graph.Listing
	Ranked    = "ranked"    // like Listed, for an entry of which only the score is new
	Record    = "record"    // the value is from RecordValue
	Ping      = "ping"      // nothing, but it shows whether earlier messages were lost
)

// noEvent is the Note of a change that is not logged.
const noEvent = "noEvent"

// Message tells a partition what its copy of some data now is. An empty Value removes the copy.
type Message struct {
	Topic string
	User  social.ID
	Ref   string // TYPE:ID
	Value string
	// Any Note but noEvent makes the message a probe by check. If the copy differs, the destination files "=" and the copy
	// under the note, and repairs it if the note starts with "repair".
	Note string
}

// Body returns the message as it is posted. The outbox adds two stamps in front.
func (m Message) Body() string {
	return strings.Join([]string{m.Topic, string(m.User), m.Ref, m.Value, m.Note}, "\t")
}

// MessageOf returns the message that writes a listing.
func MessageOf(l graph.Listing) Message {
	if l.Place.Type.IsUser() {
		return Message{Topic: Published, User: l.Place.ID, Ref: l.Member, Value: l.Value()}
	}
	return Message{Topic: Listed, User: social.ID(l.Place.Ref()), Ref: l.Member, Value: l.Value()}
}

// RecordValue gives a user's Copy with commas for tabs, or "" if there is nothing to copy. A stamp that is
// social.Pending is written as the given text.
func RecordValue(user social.Record, pending string) string {
	return strings.ReplaceAll(user.Copy().EncodeAt(pending), "\t", ",")
}

func stampOf(m store.Message) string {
	stamp, _, _ := strings.Cut(m.Text, "\t")
	return stamp
}

// positionOf returns the reply of deliver.lua: the stamp of the last message that has arrived on the route.
func positionOf(call *store.Call) int64 {
	reply := call.Fields()
	return reply.Int()
}

// delivery returns the call of deliver.lua for a message, which waits until the destination's position is at
// least `after`. With "" that is the stamp of the message that was posted before it.
func (r *Relay) delivery(m store.Message, after string) (*store.Call, error) {
	if strings.Count(m.Text, "\t") != 6 {
		return nil, fmt.Errorf("the outbox of partition %d has a damaged message", m.From.Index)
	}
	f := social.Fields(m.Text)
	stamp, previous := f.Text(), f.Text()
	message := Message{Topic: f.Text(), User: social.ID(f.Text()), Ref: f.Text(), Value: f.Text(), Note: f.Text()}
	if after == "" {
		after = previous
	}
	w, err := r.writeFor(m.To, message)
	if err != nil {
		return nil, err
	}
	if message.Note != "" && message.Note != noEvent {
		w.keys = append(w.keys, m.To.Key(store.Findings))
	}
	args := []string{store.Number(m.From.Index), stamp, previous, after, w.topic, string(w.user), w.member, w.value, message.Note}
	// Requests that shared a batch race to deliver its messages. The order of their stamps spares them from waiting.
	order := int64(social.StampOfDigits(stamp))
	return &store.Call{Partition: m.To, Script: deliverScript, Order: order, Keys: w.keys, Args: append(args, w.journal...)}, nil
}

// copyWrite is what deliver.lua needs to apply one message.
type copyWrite struct {
	topic, member, value string
	user                 social.ID
	keys                 []string
	journal              []string // its last arguments
}

func (r *Relay) writeFor(p *store.Partition, m Message) (copyWrite, error) {
	w := copyWrite{topic: m.Topic, user: m.User, member: m.Ref, value: m.Value}
	switch m.Topic {
	case Ping:
	case Credit:
		w.keys = []string{p.Key(store.Owned)}
	case Published:
		w.keys = graph.AppendTimeline(nil, p, r.store.Types.User(m.User))
	case Listed, Ranked:
		place := social.EntityOfRef(string(m.User))
		w.user = place.ID
		w.keys = graph.AppendTimeline(nil, p, place)
		if m.Topic == Listed {
			w.journal = []string{graph.EntryOfListing(r.store, place)}
		}
	case Record:
		w.value = strings.ReplaceAll(m.Value, ",", "\t")
		entry := store.Entry{Subject: store.Subject{Ref: m.Ref}, Effect: effectOf(m.Value != ""), Values: store.CopyValue}
		w.journal = []string{r.store.Encode(entry)}
	default:
		if _, err := social.AllKinds.Find(m.Topic); err != nil {
			return w, fmt.Errorf("a message has the unknown topic %.40q; a newer socialsvc wrote it, or the outbox is damaged", m.Topic)
		}
		w = r.mirrorWrite(p, social.Edge{Kind: social.Kind(m.Topic), User: m.User, Entity: social.EntityOfRef(m.Ref)}, m.Value)
	}
	return w, nil
}

func (r *Relay) mirrorWrite(p *store.Partition, e social.Edge, score string) copyWrite {
	w := copyWrite{topic: "mirror", user: e.User, member: string(e.Entity.ID), value: score, keys: []string{p.Targets(e.Kind, e.User, e.Entity.Type)}}
	if !e.Kind.DecidesAccess() {
		return w
	}
	isNewBlock := e.Kind == social.Block && score != ""
	narrows := isNewBlock || e.Kind == social.CloseFriend && score == ""
	w.journal = []string{r.store.Encode(*graph.EntryOfMirror(e, effectOf(narrows)))}
	if !isNewBlock {
		return w
	}
	blocker := r.store.Types.User(e.User)
	w.journal = append(w.journal, blocker.Type.Code)
	for _, kind := range social.Ties {
		tie := social.Edge{Kind: kind, User: e.Entity.ID, Entity: blocker}
		w.keys = append(w.keys, p.Fans(kind, blocker))
		w.journal = append(w.journal, r.store.Encode(*graph.EntryOfEnding(tie, "block")))
	}
	w.keys = append(w.keys, p.Board(social.Follow, blocker.Type))
	return w
}

func effectOf(narrows bool) store.Effect {
	if narrows {
		return store.Narrows
	}
	return store.Changes
}
