package account

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	post = social.Entity{Type: social.Type{Name: "post", Code: "1"}, ID: "42"}
	ann  = social.DefaultTypes().User("ann")
)

func registered(r social.Record) social.Record {
	r.Status = social.StatusRegistered
	return r
}

func TestWhichWritesNarrowAccess(t *testing.T) {
	annsPost := registered(social.Record{Owner: "ann", PublishedAt: 5})
	for name, c := range map[string]struct {
		entity        social.Entity
		before, after social.Record
		want          store.Effect
	}{
		"a new post":                {post, social.Record{}, annsPost, store.Registers},
		"the same again":            {post, annsPost, annsPost, store.Minor},
		"a new time":                {post, annsPost, registered(social.Record{Owner: "ann", PublishedAt: 6}), store.Changes},
		"unpublished":               {post, annsPost, registered(social.Record{Owner: "ann"}), store.Narrows},
		"a new owner":               {post, annsPost, registered(social.Record{Owner: "bob", PublishedAt: 5}), store.Narrows},
		"an audience":               {post, annsPost, registered(social.Record{Owner: "ann", PublishedAt: 5, Audience: social.Followers}), store.Narrows},
		"a new user":                {ann, social.Record{}, registered(social.Record{}), store.Registers},
		"a new user who is private": {ann, social.Record{}, registered(social.Record{Private: true}), store.Narrows},
		"going public":              {ann, registered(social.Record{Private: true}), registered(social.Record{}), store.Changes},
		"a longer suspension":       {ann, registered(social.Record{SuspendedUntil: 5}), registered(social.Record{SuspendedUntil: 6}), store.Narrows},
	} {
		if got := effectOf(c.entity, c.before, c.after); got != c.want {
			t.Errorf("%s: got %c, want %c", name, got, c.want)
		}
	}
}

func TestWhatItsOwnerHidStaysHiddenWhenAnEntityLosesThem(t *testing.T) {
	private, nobody := social.Record{Private: true}, new(social.ID(""))
	for name, c := range map[string]struct {
		update EntityUpdate
		owner  social.Record
		want   social.Audience
	}{
		"a public owner":                {EntityUpdate{Owner: nobody}, social.Record{}, ""},
		"a private owner":               {EntityUpdate{Owner: nobody}, private, social.OwnerOnly},
		"a deactivated owner":           {EntityUpdate{Owner: nobody}, social.Record{Deactivated: true}, social.OwnerOnly},
		"an audience is given":          {EntityUpdate{Owner: nobody, Audience: new(social.Public)}, private, social.Public},
		"another owner":                 {EntityUpdate{Owner: new(social.ID("bob"))}, private, ""},
		"an owner who is being deleted": {EntityUpdate{}, social.Record{Private: true, Status: social.StatusDeleted}, social.OwnerOnly},
	} {
		if got := c.update.applyTo(social.Record{Owner: "ann"}, c.owner).Audience; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnEntryHasOnlyTheFieldsThatWereGivenUnlessItRestores(t *testing.T) {
	names := func(values social.Fields) []string { return slices.Sorted(maps.Keys(maps.Collect(values.Named()))) }
	update := UserUpdate{Name: new("Ann"), Private: new(false)}
	if got := names(update.values(false)); !slices.Equal(got, []string{privateValue}) {
		t.Errorf("an update gives %q", got)
	}
	update.Restore = true
	if got := names(update.values(true)); !slices.Equal(got, []string{deactivatedValue, DeletedValue, privateValue, suspendedValue}) {
		t.Errorf("a restore gives %q", got)
	}
}

func TestAWriteChangesOnlyTheListingsThatDiffer(t *testing.T) {
	listed := social.Record{Owner: "ann", Topics: "5:a\n5:b", PublishedAt: 5}
	for name, c := range map[string]struct {
		after  social.Record
		former social.ID
		want   string
	}{
		"a new owner":    {social.Record{Owner: "bob", Topics: listed.Topics, PublishedAt: 5}, "ann", "3:ann=0 3:bob=5 "},
		"a new audience": {social.Record{Owner: "ann", Topics: listed.Topics, PublishedAt: 5, Audience: social.Followers}, "", ""},
		"other topics":   {social.Record{Owner: "ann", Topics: "5:b\n5:c", PublishedAt: 5}, "", "5:a=0 5:c=5 "},
		"a parent":       {social.Record{Owner: "ann", Parent: "5:a", Topics: listed.Topics, PublishedAt: 5}, "", "3:ann=0 "},
		"unpublished":    {social.Record{Owner: "ann", Topics: listed.Topics}, "", "3:ann=0 5:a=0 5:b=0 "},
	} {
		var got string
		for _, l := range (entityWrite{before: listed, after: c.after, former: c.former}).listings(ann.Type) {
			got += fmt.Sprintf("%s=%d ", l.Place.Ref(), int64(l.Time))
		}
		if got != c.want {
			t.Errorf("%s: the timelines change by %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatWasDeletedComesBackOnlyByARestoreOnceItsDeletionIsDone(t *testing.T) {
	deleted := social.Record{Status: social.StatusDeleted, DeletedAt: 5, Private: true}
	_, unasked := revive(ann, deleted, false, false)
	_, early := revive(ann, deleted, true, true)
	fresh, err := revive(ann, deleted, true, false)
	if social.CodeOf(unasked) != social.Deleted || social.CodeOf(early) != social.DeletionRunning {
		t.Errorf("the refusals are %v and %v", unasked, early)
	}
	if err != nil || fresh != registered(social.Record{RestoredAt: social.Pending}) {
		t.Errorf("a restore gave %+v and %v", fresh, err)
	}
}
