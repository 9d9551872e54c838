package graph

import (
	_ "embed"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// ListingLua defines setListed, for a script that writes to a timeline.
//
//go:embed listing.lua
var ListingLua string

// tenfoldScore is how much younger ten times the score makes an entity in the order hot.
const tenfoldScore = 45_000 * time.Second

// ListingChange is the Kind of the journal's entry for a change to the timeline of a place that is not a user. Live
// connections learn from it that the place has a new count.
const ListingChange social.Kind = "listing"

// ScoreChange is the KIND under which store.Uncounted has an entity whose score may have changed. Scripts also spell it.
const ScoreChange social.Kind = "score"

// Score is the read of an entity's likes less its dislikes.
type Score struct{ Likes, Dislikes *redis.IntCmd }

// ReadScore queues the read of the score of one of a partition's entities.
func ReadScore(reads *store.Reads, p *store.Partition, e social.Entity) Score {
	return Score{Likes: reads.Length(p, p.Fans(social.Like, e)), Dislikes: reads.Length(p, p.Fans(social.Dislike, e))}
}

// Val returns the score.
func (s Score) Val() int64 { return s.Likes.Val() - s.Dislikes.Val() }

// Listing is an entry in the timeline of a place, as it should be.
type Listing struct {
	Place  social.Entity
	Member string       // TYPE:ID
	Time   social.Stamp // 0 if it is not to be there
	Score  int64        // its likes less its dislikes
}

// Value gives the time and, unless the place is a user, the scores for top and hot, with commas between them. It is ""
// for no entry.
func (l Listing) Value() string {
	if l.Time == 0 || l.Place.Type.IsUser() {
		return l.Time.Digits()
	}
	return l.Time.Digits() + "," + store.Number(l.Score) + "," + store.Number(l.heat())
}

// heat is the order hot, as a time.
func (l Listing) heat() social.Stamp {
	score := float64(l.Score)
	tenfolds := math.Copysign(math.Log10(max(1, math.Abs(score))), score)
	return l.Time + social.Stamp(math.Round(tenfolds*float64(tenfoldScore.Microseconds())))
}

// Ranked returns the entry's member in the sets by top and by hot, as ParseRanked reads it.
func (l Listing) Ranked() string { return fmt.Sprintf("%016d %s", int64(l.Time), l.Member) }

// WriteRanks adds the writes of an entry's scores to an update in its place's partition.
func (l Listing) WriteRanks(u *store.Update) {
	u.Write("ZADD", u.Partition.Top(l.Place), store.Number(l.Score), l.Ranked())
	u.Write("ZADD", u.Partition.Hot(l.Place), store.Number(l.heat()), l.Ranked())
}

// TimelineOf returns a place's timeline.
func TimelineOf(s *store.Store, place social.Entity) List {
	p := s.PartitionOf(place)
	return List{Partition: p, Key: p.Timeline(place)}
}

// AppendTimeline adds the keys of a place's timeline, as listing.lua takes them. One in another partition is named as if
// it were here, and the script does not touch it.
func AppendTimeline(keys []string, p *store.Partition, place social.Entity) []string {
	keys = append(keys, p.Timeline(place), p.Heads(place.Type), p.HeadChanges(place.Type))
	if place.Type.IsUser() {
		return keys
	}
	return append(keys, p.Top(place), p.Hot(place))
}

// EntryOfListing returns the journal's entry for a change to a place's timeline, encoded, or "" if it needs none.
func EntryOfListing(s *store.Store, place social.Entity) string {
	if place.Type.IsUser() {
		return ""
	}
	return s.Encode(store.Entry{Subject: store.Subject{Ref: place.Ref(), Kind: ListingChange}, Effect: store.Minor})
}

// ParseRanked reads a member of a place's set by top or by hot. It starts with the entry's time, so that of equal scores
// the newest ranks first.
func ParseRanked(member social.ID) social.Row {
	digits, ref, _ := strings.Cut(string(member), " ")
	return social.Row{ID: social.ID(ref), Time: social.StampOfDigits(digits)}
}

// RepostEntry returns the member by which a user's timeline lists their repost of TYPE:ID.
func RepostEntry(ref string) string { return "+" + ref }

// ParseEntry returns the TYPE:ID of a timeline's member, and whether that is a repost.
func ParseEntry(member social.ID) (ref string, isRepost bool) {
	return strings.CutPrefix(string(member), "+")
}

// Head is the start of a timeline. The heads of a partition are in one hash for each type, so one command reads those of
// all that a viewer follows.
type Head struct {
	Newest    social.Row
	Second    social.Stamp // the time of the entry before it, or 0
	ChangedAt social.Stamp // the stamp of the timeline's last change
}

// HeadOf returns the head of a timeline, given its first two rows, newest first. It is zero for an empty timeline.
func HeadOf(rows []social.Row, changedAt social.Stamp) Head {
	if len(rows) == 0 {
		return Head{}
	}
	h := Head{Newest: rows[0], ChangedAt: changedAt}
	if len(rows) > 1 {
		h.Second = rows[1].Time
	}
	return h
}

// ParseHead reads a stored head, or "" as the zero Head.
func ParseHead(stored string) (h Head) {
	fields := social.Fields(stored)
	h.Newest.Time = fields.Stamp()
	h.Second = fields.Stamp()
	h.ChangedAt = fields.Stamp()
	h.Newest.ID = social.ID(fields)
	return h
}

// String gives the head as it is stored.
func (h Head) String() string {
	if h.Newest.ID == "" {
		return ""
	}
	return store.Number(h.Newest.Time) + "\t" + store.Number(h.Second) + "\t" + store.Number(h.ChangedAt) + "\t" + string(h.Newest.ID)
}
