package live

import (
	"context"
	"slices"
	"testing"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// pagedInboxes gives one page of changed users for each stamp from 0, and notes whose inboxes are counted.
type pagedInboxes struct {
	pages   [][]social.ID
	counted chan social.ID
}

func (p pagedInboxes) CountUnread(_ context.Context, user social.ID) (int, []string, error) {
	p.counted <- user
	return 1, nil, nil
}

func (p pagedInboxes) ChangedSince(_ context.Context, _ *store.Partition, after social.Stamp) ([]social.ID, social.Stamp, bool, error) {
	return p.pages[after], after + 1, int(after)+1 < len(p.pages), nil
}

func TestABurstOfNewsHasOnlyItsOwnInboxesCounted(t *testing.T) {
	s := open(t, 1)
	inboxes := pagedInboxes{pages: [][]social.ID{{"ann", "offline"}, {"away"}, {"cy"}}, counted: make(chan social.ID, 10)}
	s.inboxes = inboxes
	for _, user := range []social.ID{"ann", "bob", "cy"} {
		s.watch(social.Viewer{User: user})
	}
	next := s.sendUnread(t.Context(), s.shards[0], 0)
	close(inboxes.counted)
	var counted []social.ID
	for user := range inboxes.counted {
		counted = append(counted, user)
	}
	slices.Sort(counted)
	if next != 3 || !slices.Equal(counted, []social.ID{"ann", "cy"}) {
		t.Errorf("it read up to %d and counted %q, want 3, and ann and cy", next, counted)
	}
}
