package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// inboxRun takes random steps on a service and on an inboxModel.
type inboxRun struct {
	*inboxModel
	s        site
	dice     *rand.Rand
	users    []string
	entities []Entity
	history  []string
}

func newInboxRun(t *testing.T, kind store, flags ...string) *inboxRun {
	r := &inboxRun{s: kind.startSmall(t, flags...), users: numbered("u", 6), dice: rand.New(rand.NewPCG(*inboxSeed, uint64(len(kind.name))))}
	r.inboxModel = &inboxModel{
		t: t, edges: map[modelTie]int{}, owners: map[Entity]string{}, rows: map[modelRowKey]*modelRow{},
		marks: map[string]int{}, modes: map[modelRowKey]string{}, absent: map[string]bool{},
		private: map[string]bool{}, suspended: map[string]bool{}, ownerOnly: map[Entity]bool{},
	}
	r.entities = append(posts(numbered("p", 4)), User(r.users[0]))
	for i, e := range r.entities[:4] {
		r.s.backend.SetOwner(e, r.users[i%3]).OK()
		r.s.backend.SetPrivate(r.users[2+i], i > 1).OK()
		r.private[r.users[2+i]] = i > 1
		r.setOwner(e, r.users[i%3])
	}
	return r
}

func (r *inboxRun) step(do func(site, *rand.Rand, string, string, Entity) string) {
	pair, e := r.dice.Perm(len(r.users)), r.entities[r.dice.IntN(len(r.entities))]
	user, other := r.users[pair[0]], r.users[pair[1]]
	r.history = append(r.history, fmt.Sprint(do(r.s, r.dice, user, other, e), " ", user, " ", other, " ", e))
}

// compare takes rows as sets, because news that travels by different ways has no order within a round.
func (r *inboxRun) compare() {
	stars := func(lines []string) int { return strings.Count(strings.Join(lines, ""), "*") }
	for _, user := range r.users {
		want := r.inbox(user)
		got, unread := walkInbox(r.s.User(user), 1+r.dice.IntN(4))
		same(r.t, "the inbox of "+user, sorted(got), sorted(want))
		same(r.t, "the unread counts of "+user, []int{unread, r.s.User(user).Unread().OK().UnreadCount}, []int{stars(want), stars(want)})

		what := rowTypes[len(r.history)%len(rowTypes)]
		want = slices.DeleteFunc(want, func(line string) bool { return !strings.HasPrefix(strings.TrimPrefix(line, "*"), what+" ") })
		page := r.s.User(user).Notifications("limit=100&types=" + what).OK()
		same(r.t, "the rows and unread rows of type "+what, []int{len(page.Items), page.UnreadCount}, []int{len(want), stars(want)})
	}
	r.stopIfFailed()
}

func (r *inboxRun) stopIfFailed() {
	if r.t.Failed() {
		r.t.Fatalf("with -inbox-seed=%d, after\n%s", *inboxSeed, strings.Join(r.history, "\n"))
	}
}

func TestEveryInboxEqualsTheModel(t *testing.T) {
	awayFromMidnight()
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newInboxRun(t, kind)
		for range *inboxRounds {
			for range 25 {
				r.step(r.act)
			}
			r.s.awaitQuiet(t)
			r.compare()
			for range 5 {
				r.step(r.rearrange)
				r.compare()
				r.step(r.control)
				r.compare()
			}
		}
		r.s.RequireClean()
	})
}

// An edge that is undone before its news arrives is not pushed, so this waits after each step.
func TestEveryPushEqualsTheModel(t *testing.T) {
	awayFromMidnight()
	t.Parallel()
	r := newInboxRun(t, ownRedis, "--notification-events")
	for range *inboxRounds {
		for _, do := range append(slices.Repeat([]func(site, *rand.Rand, string, string, Entity) string{r.act}, 10), r.rearrange, r.control, r.control) {
			r.step(do)
			r.s.awaitQuiet(t)
		}
		var got []string
		for _, line := range r.s.pushed() {
			if fields := strings.Fields(line); slices.Contains(r.users, fields[0]) {
				got = append(got, strings.Join(fields[:3], " "))
			}
		}
		same(t, "the pushes", sorted(got), sorted(r.pushes))
		r.compare()
	}
}
