package behaviour

import (
	"fmt"
	"slices"
	"testing"

	. "socialsvc/internal/servicetest"
)

// Each race runs on pairs of its own, and names the ends that it may come to.
var requestRaces = []struct {
	name  string
	rival func(t T, s site, asker, owner string)
	ends  []string
}{
	{"withdrawing", func(t T, s site, asker, owner string) { okOr(t, s.User(asker).Unfollow(User(owner))) }, []string{"nothing"}},
	{"rejecting", func(t T, s site, asker, owner string) { okOr(t, s.User(owner).RemoveFollower(asker)) }, []string{"nothing"}},
	{"asking again", func(t T, s site, asker, owner string) { okOr(t, s.User(asker).Follow(User(owner))) }, []string{"follow"}},
	{"withdrawing and asking again", func(t T, s site, asker, owner string) {
		okOr(t, s.User(asker).Unfollow(User(owner)))
		okOr(t, s.User(asker).Follow(User(owner)))
	}, []string{"follow", "request"}},
	{"the asker blocking", func(t T, s site, asker, owner string) { okOr(t, s.User(asker).Block(owner)) }, []string{"nothing"}},
	{"the owner blocking", func(t T, s site, asker, owner string) { okOr(t, s.User(owner).Block(asker)) }, []string{"nothing"}},
	{"deleting the asker", func(_ T, s site, asker, _ string) { s.eraseAndRestore(asker) }, []string{"nothing"}},
	{"deleting the owner", func(_ T, s site, _, owner string) { s.eraseAndRestore(owner) }, []string{"nothing"}},
	{"going public", func(t T, s site, _, owner string) {
		s.backend.SetPrivate(owner, false).OK()
		s.awaitAcceptance(t, owner)
	}, []string{"follow"}},
}

func (s site) eraseAndRestore(user string) {
	s.erase(User(user))
	s.backend.PutUser(user, `{"restore": true}`).OK()
}

// relation says what one user has towards another.
func (s site) relation(asker, owner string) string {
	state := s.User(asker).Follows(User(owner)).OK()
	return map[[2]bool]string{{}: "nothing", {true, false}: "follow", {false, true}: "request", {true, true}: "both"}[[2]bool{state.HasFollowed, state.HasRequested}]
}

func TestAcceptingEndsWellInEveryRace(t *testing.T) {
	const pairs = 6
	onEveryStore(t, func(t *testing.T, s site) {
		Together(len(requestRaces)*pairs, func(n int) (done struct{}) {
			race, asker, owner := requestRaces[n/pairs], fmt.Sprint("asker", n), fmt.Sprint("owner", n)
			s.ask(owner, asker)
			changes := Together(3, func(i int) bool {
				if i == n%3 {
					race.rival(t, s, asker, owner)
					return false
				}
				reply := s.User(owner).Accept(asker)
				okOr(t, reply, "not_found", "deleted", "account_deleted", "blocked")
				state, _ := reply.Try()
				return state.Changed
			})
			if end := s.relation(asker, owner); !slices.Contains(race.ends, end) {
				t.Errorf("accepting against %s left %s", race.name, end)
			}
			if accepted := slices.DeleteFunc(changes, func(changed bool) bool { return !changed }); len(accepted) > 1 && len(race.ends) == 1 {
				t.Errorf("against %s, one request was accepted twice", race.name)
			}
			return done
		})
		s.RequireClean()
	})
}

func TestAskingRacesWithGoingPublicAndBlocks(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		askers := numbered("u", 40)
		s.ask("bob")
		s.ask("cy")
		Together(3*len(askers), func(n int) (done struct{}) {
			asker := askers[n/3]
			switch n % 3 {
			case 0:
				okOr(t, s.User(asker).Follow(bob))
			case 1:
				okOr(t, s.User(asker).Follow(User("cy")), "blocked")
			case 2:
				okOr(t, s.User(asker).Block("cy"))
			}
			if n == len(askers) {
				okOr(t, s.backend.SetPrivate("bob", false))
			}
			return done
		})
		s.awaitAcceptance(t, "bob")
		same(t, "the followers of a user who went public", sorted(IDs(s.visitor.Walk(Followers(bob)))), askers)
		sameList(t, s.User("cy"), Requests)
		s.RequireClean()
	})
}
