package behaviour

import (
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestEveryKindAndReactionsImportFromCSV(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetPrivate("bob", true).OK()
		const at = ",2024-05-01T09:00:00.000000Z,"
		const follows = "follower_id,followee_id,status,created_at\nann,bob,pending,2024-05-01 09:00\ncy,bob,accepted,2024-05-01 09:00\nann,cy,pending,2024-05-01 09:00\n"
		s.load(t, follows, "--kind", "request", "--where", "status=pending")
		s.load(t, follows, "--kind", "follow", "--where", "status=accepted")
		s.load(t, "muter_id,muted_id,created_at\ncy,ann,1714554000\n", "--kind", "mute")
		s.load(t, "kind,user_id,post_id,reaction,created_at\nlike,ann,42,love,1714554000\nlike,cy,42,-1,1714554000\n"+
			"like,dee,42,wow,1714554000\ndislike,dee,42,,1714554000\n")

		exported := s.export(t, "--format", "csv", "--with-reactions")
		same(t, "the edges", sorted(strings.Fields(exported)), []string{
			"dislike,dee,post,42" + at,
			"follow,ann,user,cy" + at, // a request to a public user
			"follow,cy,user,bob" + at,
			"kind,userId,entityType,entityId,createdAt,reaction",
			"like,ann,post,42" + at + "love",
			"like,cy,post,42" + at + "'-1",
			"mute,cy,user,ann" + at,
			"request,ann,user,bob" + at,
		})
		sameSummary(t, s.Run(exported, "import", "-"), 0, "0 created, 7 already there, 0 refused")
		sameList(t, s.visitor, Reactors(post, "love"), "ann")
		s.User("bob").Accept("ann").OK()
		same(t, "bob's followers", s.visitor.Profile("bob").OK().FollowerCount, 2)
		s.RequireClean()
	})
}

func TestLenientLoadsALikeWhoseReactionCannotBeStored(t *testing.T) {
	t.Parallel()
	store, file := Options{DataDir: t.TempDir()}, "user_id,post_id,reaction\n11,500,"+strings.Repeat("x", 65)+"\n"
	refused := importInto(t, store, file, "--kind", "like")
	sameSummary(t, refused, 1, "0 created, 0 already there, 1 refused")
	mentions(t, refused.Stderr, "line 2: a reaction is 1 to 64 bytes")
	sameSummary(t, importInto(t, store, file, "--kind", "like", "--lenient"), 0, "1 created")
	same(t, "the edges", storedEdges(t, store), "like 11 post 500")
}
