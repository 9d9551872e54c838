package behaviour

import (
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestLiveCountsFollowAMembership(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		group, ann, owner := Entity{Type: "group", ID: "7"}, s.User("ann"), s.User("bob")
		s.backend.PutEntity(group, `{"ownerId": "bob", "audience": "members"}`).OK()
		reply := s.nestUnder(group, "cy", "di", "ed")
		stream, socket := ann.Watch(group), ann.Socket()
		socket.Watch(group)
		outside, inside := State{Entity: group, IsHidden: true}, State{Entity: group, FollowerCount: 1, ChildCount: 1}
		expectOn(t, socket, "state", outside)
		awaitCounts(t, stream, outside)

		join := func() {
			ann.Follow(group).OK()
			expectOn(t, socket, "state", State{Entity: group, IsHidden: true, HasRequested: true})
			owner.AcceptMember(group, "ann").OK()
			expectOn(t, socket, "state", State{Entity: group, FollowerCount: 1, ChildCount: 1, HasFollowed: true})
			same(t, "the stream's next counts", unversioned(stream.Counts())[0], inside)
		}
		expectOutside := func() {
			expectOn(t, socket, "state", outside)
			same(t, "the stream's next counts", unversioned(stream.Counts())[0], outside)
		}
		ann.SetNotifications(map[string]string{"accepted": "off"}).OK() // Only the mention is to count as unread.
		join()
		checkHidings(t, s, reply, []ancestorHiding{
			{name: "a removal", show: join, hide: func() {
				owner.RemoveMember(group, "ann").OK()
				expectOutside()
			}},
			{name: "leaving", show: join, hide: func() {
				ann.Unfollow(group).OK()
				expectOutside()
			}},
		})
	}, patient, clubTypes)
}
