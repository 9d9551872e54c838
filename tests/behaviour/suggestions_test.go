package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// followAll has a user follow each of the others in turn.
func (s site) followAll(user string, others ...string) {
	caller := s.User(user)
	for _, other := range others {
		caller.Follow(User(other)).OK()
	}
}

func suggestedTo(caller Client) (ids []string) {
	for _, suggestion := range caller.Suggestions("limit=100").OK().Items {
		ids = append(ids, suggestion.UserID)
	}
	return ids
}

func TestSuggestionsRankAndThenFillUp(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		same(t, "on an empty site", string(ann.Suggestions("").Body), `{"items":[]}`+"\n")
		s.backend.PutUser("top", `{"name": "Top"}`).OK()
		s.followAll("ann", "a", "b", "c", "d")
		for _, friend := range []string{"a", "b", "c", "d"} {
			s.followAll(friend, "top")
		}
		s.followAll("a", "second", "b")
		s.followAll("b", "second", "ann")
		s.followAll("peer", "d", "niche")
		s.followAll("fan1", "ann")
		s.followAll("fan2", "ann")
		for _, stranger := range numbered("stranger", 6) {
			s.followAll(stranger, "star")
		}

		same(t, "suggestions", suggestedTo(ann), []string{"top", "second", "niche", "fan2", "fan1", "star"})
		same(t, "for a newcomer", suggestedTo(s.User("new"))[:2], []string{"star", "top"})
		rows := ann.Suggestions("limit=4").OK().Items
		same(t, "rows", len(rows), 4)
		same(t, "the first row", rows[0].Row, Row{UserID: "top", Name: "Top"})
		same(t, "who follows the first", rows[0].FollowedBy, []Row{
			{UserID: "d", HasFollowed: true}, {UserID: "c", HasFollowed: true}, {UserID: "b", HasFollowed: true, FollowsYou: true},
		})
		same(t, "counts", []int{rows[0].FollowedByCount, rows[1].FollowedByCount, rows[2].FollowedByCount}, []int{4, 2, 0})
		same(t, "a follower's row", rows[3].Row, Row{UserID: "fan2", FollowsYou: true})
		sameFields(t, "a row", firstItem(s.User("new").Do("GET", "/v1/me/suggestions", nil)), "userId hasFollowed followedBy followedByCount")
		for _, query := range []string{"limit=0", "limit=101", "limit=x"} {
			ann.Suggestions(query).Refused(400, "invalid_request")
		}
	}, "--public-leaderboards", "user")
}

func TestSuggestionsLeaveOutWhoeverIsRuledOut(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		others := []string{"followed", "asked", "muted", "dismissed", "blocked", "blocker", "suspended", "deleted", "pardoned", "fine"}
		s.followAll("ann", "bob")
		s.followAll("bob", append(others, "ann")...)
		for _, other := range others { // So each would also come as a follower, and from the board.
			s.followAll(other, "ann")
		}
		same(t, "at first", sorted(suggestedTo(ann)), sorted(others))

		s.backend.SetPrivate("asked", true).OK()
		s.followAll("ann", "followed", "asked")
		ann.Mute("muted").OK()
		ann.Dismiss("dismissed").OK()
		ann.Block("blocked").OK()
		s.User("blocker").Block("ann").OK()
		s.backend.Suspend("suspended", time.Now().Add(time.Hour)).OK()
		s.backend.Suspend("pardoned", time.Now().Add(-time.Hour)).OK()
		s.backend.DeleteUser("deleted").OK()
		same(t, "afterwards", sorted(suggestedTo(ann)), []string{"fine", "pardoned"})
		s.User("deleted").Suggestions("").Refused(410, "account_deleted")
	}, "--public-leaderboards", "user")
}

func TestSuggestionsKeepAPrivateUsersFollowsClosed(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.followAll("ann", "bob")
		s.followAll("bob", "x", "y")
		before := ann.Suggestions("").OK()

		// Bob's public list of followers names Pat, whose follows would make it Ann's closest peer.
		s.followAll("pat", "bob", "y", "secret")
		same(t, "while Pat is public", sorted(suggestedTo(ann)), []string{"secret", "x", "y"})
		same(t, "the first while Pat is public", suggestedTo(ann)[0], "y")
		s.backend.SetPrivate("pat", true).OK()
		same(t, "for an outsider", ann.Suggestions("").OK(), before)
		ann.Follow(User("pat")).OK()
		same(t, "with a request waiting", ann.Suggestions("").OK(), before)

		s.User("pat").Accept("ann").OK()
		first := ann.Suggestions("").OK().Items[0]
		same(t, "for a follower", append(IDs(first.FollowedBy), first.UserID), []string{"pat", "bob", "y"})
		s.User("pat").RemoveFollower("ann").OK()
		same(t, "once removed", ann.Suggestions("").OK(), before)
	})
}

func TestSuggestionsWithoutPublicListsAreOnlyFollowers(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.followAll("ann", "bob")
		s.followAll("bob", "cy", "fan")
		s.followAll("peer", "bob", "dee")
		s.followAll("fan", "ann")
		same(t, "suggestions", s.User("ann").Suggestions("").OK().Items, []Suggestion{{Row: Row{UserID: "fan", FollowsYou: true}, FollowedBy: []Row{}}})
	}, "--public-follows", "post")
}

// Ann follows more than a call reads of her list, and her friends mostly follow her oldest follows.
func TestSuggestionsForSomeoneWhoFollowsMany(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		var file strings.Builder
		file.WriteString("kind,userId,entityType,entityId,createdAt\n")
		friends := numbered("friend", 1000)
		for i, friend := range friends {
			fmt.Fprintf(&file, "follow,ann,user,%s,2024-01-01\n", friend)
			if i >= 850 {
				fmt.Fprintf(&file, "follow,%s,user,%s,2024-01-01\nfollow,%[1]s,user,new,2024-01-01\n", friend, friends[i-850])
			}
		}
		s.load(t, file.String())
		rows := s.User("ann").Suggestions("").OK().Items
		same(t, "rows", len(rows), 1)
		same(t, "the suggestion", append(IDs(rows[0].FollowedBy), rows[0].UserID), []string{"friend0999", "friend0998", "friend0997", "new"})
		same(t, "its count, past the lists that were sampled", rows[0].FollowedByCount, 150)
	})
}
