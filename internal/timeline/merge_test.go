package timeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
)

// site is some timelines in memory, each newest first.
type site map[social.ID][]social.Row

func newSite(random *rand.Rand, users, mostEntries, times int) site {
	s := site{}
	for user := range users {
		id := social.ID(fmt.Sprint("u", user))
		for i := range random.IntN(mostEntries + 1) {
			s[id] = append(s[id], social.Row{ID: social.ID(fmt.Sprint("1:", i, "-", user)), Time: social.Stamp(1 + random.IntN(times))})
		}
		if other := s[social.ID(fmt.Sprint("u", user-1))]; user%3 == 0 { // As a topic lists what its owners do too.
			s[id] = append(s[id], other[:len(other)/2]...)
		}
		slices.SortFunc(s[id], func(a, b social.Row) int { return b.Compare(a) })
	}
	return s
}

// page gives the n entries after a position, as reading.take does, and how many reads of timelines that took.
func (s site) page(after social.Row, since social.Stamp, n, rowsPerRead int) (page []social.Row, reads int) {
	m := merge{since: since, after: after}
	var heads []head
	for id, rows := range s {
		if h := graph.HeadOf(rows, 0); h.Newest.Time > since {
			heads = append(heads, head{time: h.Newest.Time, stored: h.String(), placeType: &social.Type{}, placeID: id})
		}
	}
	m.setHeads(heads)
	for due, from := m.due(n); len(due) > 0; due, from = m.due(n) {
		for _, source := range due {
			reads++
			rows := slices.DeleteFunc(slices.Clone(s[source.place.ID]), func(row social.Row) bool {
				if source.isTied {
					return row.Compare(source.last) >= 0
				}
				return row.Time > source.bound || row.Time < from
			})
			if source.isTied {
				m.add(source, rows[:min(len(rows), rowsPerRead)], len(rows) > rowsPerRead, 1)
			} else {
				m.add(source, rows[:min(len(rows), rowsPerRead)], len(rows) >= rowsPerRead, from)
			}
		}
	}
	for _, e := range m.take(n) {
		page = append(page, e.Row)
	}
	return page, reads
}

func TestAWalkGivesEveryEntryOnceAndInOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		times := []int{3, 40, 100_000}[seed%3] // With few, most entries are tied.
		s, since := newSite(random, 1+random.IntN(30), 12, times), social.Stamp(random.IntN(2)*times/3)
		var want, walked []social.Row
		for _, rows := range s {
			want = append(want, slices.DeleteFunc(slices.Clone(rows), func(row social.Row) bool { return row.Time <= since })...)
		}
		slices.SortFunc(want, func(a, b social.Row) int { return b.Compare(a) })
		want = slices.Compact(want)

		for after := (social.Row{}); len(walked) <= len(want); after = walked[len(walked)-1] {
			page, _ := s.page(after, since, 1+random.IntN(9), 2+random.IntN(3))
			if len(page) == 0 {
				break
			}
			walked = append(walked, page...)
		}
		if !slices.Equal(walked, want) {
			t.Fatalf("with the seed %d, the walk gave\n%v, want\n%v", seed, walked, want)
		}
	}
}

func TestAFirstPageOpensFewOfManyTimelines(t *testing.T) {
	s := newSite(rand.New(rand.NewPCG(1, 1)), 2000, 20, 1_000_000)
	if page, reads := s.page(social.Row{}, 0, 21, 3); len(page) != 21 || reads > 4 {
		t.Errorf("%d entries took %d reads", len(page), reads)
	}
}
