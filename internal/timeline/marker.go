package timeline

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

const (
	// MaxNew is the highest count of new posts.
	MaxNew = 100
	// lateness is how long before a page was read a post may be dated, and still be new if it arrives afterwards.
	lateness = 2 * time.Minute

	markerPurpose = "timeline markers"
)

// marker says when the first page of a home timeline was read.
type marker struct {
	readAt social.Stamp
	// floor is the earliest time that a new post can have. It bounds the search.
	floor social.Stamp
	// sources is how many timelines the page drew on.
	sources int
	// onPage has a digest of each row that arrived while the page was being read. Those are not new.
	onPage []uint64
}

func (r *reading) markerOf(shown []candidate, readAt social.Stamp) marker {
	m := marker{readAt: readAt, floor: r.Since + 1, sources: r.sources.count()}
	if len(shown) > 0 {
		m.floor = shown[0].time
	}
	m.floor = min(m.floor, readAt.Add(-lateness))
	for _, c := range shown {
		if _, at := c.arrival(); at > readAt {
			m.onPage = append(m.onPage, c.digest())
		}
	}
	return m
}

// arrival returns who has brought the candidate into the timeline, and the stamp of that write.
func (c candidate) arrival() (by social.ID, at social.Stamp) {
	if c.isRepost {
		return c.Repost.By.ID, c.Repost.At
	}
	return c.Record.Owner, c.Record.ArrivedAt
}

func (c candidate) digest() uint64 { return xxhash.Sum64String(c.Entity.Entity.Ref()) }

// CountNew counts, up to MaxNew, the entities that others have brought into a user's home timeline since a page's Marker.
// Only the timelines that have changed since are opened, so with none it reads no further than their heads.
func (s *Service) CountNew(ctx context.Context, user social.ID, sealed string, q Query) (count int, err error) {
	r := s.newHomeReading(ctx, user, q)
	m, err := r.openMarker(sealed)
	if err != nil {
		return 0, err
	}
	r.merge.since = m.floor - 1
	r.wantLists(screen.Follows, screen.Mutes)
	changes := r.probeChanges(m)
	newest, _, err := r.readNewestFollows()
	if err != nil {
		return 0, err
	}
	if isQuiet, err := changes.isQuiet(newest); isQuiet || err != nil {
		return 0, err
	}
	if err := r.findSources(newest); err != nil {
		return 0, err
	}
	if err := r.readHeads(m.readAt); err != nil {
		return 0, err
	}
	r.keeps = func(c candidate) bool {
		by, at := c.arrival()
		return by != user && at > m.readAt && !slices.Contains(m.onPage, c.digest())
	}
	shown, _, err := r.walk(MaxNew, false)
	return len(shown), err
}

// markerName names the timeline and the part of the query that a marker is for.
func (r *reading) markerName() []byte { return []byte(r.name + "\n" + r.Types.String()) }

func (r *reading) sealMarker(m marker) string {
	plain := make([]byte, 0, 3*timeBytes)
	for _, number := range append([]uint64{uint64(m.readAt), uint64(m.floor), uint64(m.sources)}, m.onPage...) {
		plain = binary.BigEndian.AppendUint64(plain, number)
	}
	return r.store.Sealer(markerPurpose).Seal(plain, r.markerName())
}

func (r *reading) openMarker(sealed string) (marker, error) {
	plain, ok := r.store.Sealer(markerPurpose).Open(sealed, r.markerName())
	if !ok {
		return marker{}, social.Errorf(social.InvalidCursor, "marker must be from a first page of this user's home timeline, with the same sources and types")
	}
	var numbers []uint64
	for word := range slices.Chunk(plain, timeBytes) {
		numbers = append(numbers, binary.BigEndian.Uint64(word))
	}
	return marker{readAt: social.Stamp(numbers[0]), floor: social.Stamp(numbers[1]), sources: int(numbers[2]), onPage: numbers[3:]}, nil
}
