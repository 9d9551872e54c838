package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func replyNamed(id string) Entity { return Entity{Type: "comment", ID: id} }

// The ids sort each child before its parent, and a comment sorts before a post.
var (
	teaClub     = Entity{Type: "question", ID: "club"}
	clubThread  = []Entity{teaClub, Post("in club"), replyNamed("b in club"), replyNamed("a in club")}
	lostReplies = []Entity{replyNamed("orphan"), replyNamed("too deep"), replyNamed("circle 1"), replyNamed("circle 2")}
)

// makeThreads makes a group with a thread, and children that nobody may see.
func (s site) makeThreads(t *testing.T) {
	under := func(e, parent Entity) {
		s.backend.PutEntity(e, map[string]any{"ownerId": "author", "parent": parent.Type + ":" + parent.ID}).OK()
	}
	s.backend.PutEntity(teaClub, `{"ownerId": "host", "audience": "members"}`).OK()
	for i := 1; i < len(clubThread); i++ {
		under(clubThread[i], clubThread[i-1])
	}
	s.backend.PutEntity(clubThread[1], `{"topics": ["question:tea", "question:a:b"]}`).OK()
	for _, user := range []string{"member", "waiting", "blocked"} {
		s.User(user).Follow(teaClub).OK()
	}
	s.backend.Do("PUT", "/v1/follows/question/club/followers/member", nil).OK()
	s.User("host").Block("blocked").OK()
	s.User("member").Like(clubThread[3]).OK()
	s.User("member").Do("PUT", "/v1/reposts/post/in%20club", nil).OK()

	s.backend.SetOwner(Post("removed"), "author").OK()
	under(replyNamed("orphan"), Post("removed"))
	s.likeInTurn(replyNamed("orphan"), "member")
	s.erase(Post("removed"))

	parent := Post("top")
	s.backend.SetOwner(parent, "author").OK()
	for depth := 5; depth > 0; depth-- {
		under(replyNamed(fmt.Sprint(depth)), parent)
		parent = replyNamed(fmt.Sprint(depth))
	}
	under(replyNamed("too deep"), parent)
	s.likeInTurn(replyNamed("too deep"), "member")
	s.backend.SetOwner(post, "author").OK()
	s.User("pest").Do("PUT", "/v1/reposts/post/42", nil).OK()
	s.User("author").Block("pest").OK()
	under(Post("top"), post)

	// Only two moves at once can make a circle through the API.
	s.load(t, jsonLines(
		`{'kind':'header','format':4,'entityTypes':'comment=2,user=3'}`,
		`{'kind':'entity','entityType':'comment','entityId':'circle 1','parent':'comment:circle 2'}`,
		`{'kind':'entity','entityType':'comment','entityId':'circle 2','parent':'comment:circle 1'}`,
		`{'kind':'end'}`,
	), "--merge")
}

// requireHiddenFrom reads as a user, who may find each entity hidden or not there yet.
func (s site) requireHiddenFrom(t *testing.T, user string, entities []Entity) {
	t.Helper()
	for _, access := range s.backend.Access(user, entities...).OK().Items {
		same(t, user+"'s access to "+access.ID, access.CanView, false)
	}
	for _, state := range s.User(user).State(entities...).OK().Items {
		same(t, "the counts of "+state.ID, []int{state.LikeCount, state.FollowerCount}, []int{0, 0})
	}
}

func TestThreadsAndGroupsMoveBetweenStoresUnseen(t *testing.T) {
	t.Parallel()
	from := embedded.start(t)
	from.makeThreads(t)
	exported := from.export(t)
	mentions(t, exported, `"parent":"question:club","topics":["question:tea","question:a:b"]`)
	lines := slices.Collect(strings.Lines(exported))
	for i, line := range lines {
		_, parent, isChild := strings.Cut(line, `"parent":"`)
		parent, _, _ = strings.Cut(parent, `"`)
		entityType, id, _ := strings.Cut(parent, ":")
		start := fmt.Sprintf(`{"kind":"entity","entityType":%q,"entityId":%q`, entityType, id)
		if isChild && !strings.HasPrefix(id, "circle") && strings.Contains(strings.Join(lines[i:], ""), start) {
			t.Errorf("%s comes before its parent", line)
		}
	}

	for _, kind := range []store{oneRedis, cluster} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			s := kind.start(t)
			for n := 2; n < len(lines); n++ {
				cut := s.Run(strings.Join(lines[:n], ""), "import", "-")
				mentions(t, cut.Stdout, fmt.Sprintf("1 created, %d already there, 0 refused", n-2))
				s.requireHiddenFrom(t, "waiting", clubThread)
				s.requireHiddenFrom(t, "member", lostReplies)
			}
			same(t, "the export", s.export(t), exported)
			same(t, "a member's access", s.backend.Access("member", clubThread[3]).OK().Items[0].CanView, true)
			same(t, "access to an orphan", s.backend.Access("member", lostReplies[0]).OK().Items[0].Reason, "deleted")
			same(t, "whether a request waits", s.User("waiting").Follows(teaClub).OK().HasRequested, true)
			s.RequireClean()
		})
	}

	whole := Options{DataDir: t.TempDir()}
	sameSummary(t, importAfterDryRun(t, whole, exported), 0, fmt.Sprint(len(lines)-2, " created"))
	same(t, "the export after one import", whole.Command("export").Run(t).Stdout, exported)

	table := from.export(t, "--format", "csv")
	mentions(t, table, "repost,member,post,\"in club\",")
	mentions(t, table, "request,waiting,question,club,")
	sameSummary(t, importInto(t, whole, table), 0, "0 created")
}

func TestOnePersonsExportShowsNothingOfOtherPeoples(t *testing.T) {
	t.Parallel()
	from, to := embedded.start(t), embedded.start(t)
	from.makeThreads(t)
	from.ask("hermit", "waiting")

	to.load(t, from.export(t, "--user", "author"))
	to.requireHiddenFrom(t, "member", clubThread)
	requests := to.Run(from.export(t, "--user", "waiting"), "import", "-")
	sameSummary(t, requests, 1, "0 created, 0 already there, 2 refused")
	mentions(t, requests.Stderr, "would become a follow")
	to.RequireClean()
}

func TestAChildMustFollowItsParentInTheAppsOwnFile(t *testing.T) {
	t.Parallel()
	child := func(id, parent string) string {
		return `{'kind':'entity','entityType':'comment','entityId':'` + id + `','parent':'` + parent + `'}`
	}
	lines := []string{
		child("early", "post:0"),
		child("reply to early", "comment:early"),
		`{'kind':'like','userId':'ann','entityType':'comment','entityId':'early'}`,
	}
	for n := range 100 {
		lines = append(lines, fmt.Sprintf(`{'kind':'entity','entityType':'post','entityId':%d}`, n), child(fmt.Sprint(n), fmt.Sprint("post:", n)))
	}
	for depth := 2; depth <= 7; depth++ {
		lines = append(lines, child(strings.Repeat("0", depth), "comment:"+strings.Repeat("0", depth-1)))
	}
	for _, kind := range []store{oneRedis, cluster} {
		store, _ := kind.reserve(t)
		result := importAfterDryRun(t, store, jsonLines(lines...))
		sameSummary(t, result, 1, "205 created, 0 already there, 4 refused")
		for _, part := range []string{
			`line 1: the parent post "0" is not registered; order the rows`, "line 2: held back, because line 1 ", "line 3: held back, because line 1 ",
			"more than 6 ancestors",
		} {
			mentions(t, result.Stderr, part)
		}
		same(t, "the edges", storedEdges(t, store), "")
	}
}

func TestRequestsToGroupsAndRepostsImportFromTables(t *testing.T) {
	t.Parallel()
	store := Options{DataDir: t.TempDir()}
	sameSummary(t, importInto(t, store, jsonLines(
		`{'kind':'entity','entityType':'question','entityId':'club','audience':'members'}`,
		`{'kind':'entity','entityType':'question','entityId':'open'}`,
	)), 0, "2 created")
	requests := importAfterDryRun(t, store, "user_id,question_id,created\nann,club,1714554000\nann,open,\nann,later,\n", "--kind", "request")
	sameSummary(t, requests, 1, "1 created, 0 already there, 2 refused")
	sameSummary(t, importInto(t, store, "userId,entityId\nbob,club\n", "--kind", "request", "--type", "question"), 0, "1 created")
	sameSummary(t, importInto(t, store, "kind,userId,entityId\nrequest,cy,club\n", "--type", "question"), 0, "1 created")
	sameSummary(t, importAfterDryRun(t, store, "user_id,post_id\ndi,42\n", "--kind", "repost"), 0, "1 created")
	same(t, "the edges", storedEdges(t, store), "follow cy user club; repost di post 42; request ann question club; request bob question club")
}

func TestAnExportLeavesOutTheRequestsThatAFormerGroupIsDropping(t *testing.T) {
	t.Parallel()
	s := ownRedis.start(t)
	s.backend.SetAudience(teaClub, "members").OK()
	s.load(t, "userId,question_id\n"+strings.Join(numbered("u", 3000), ",club\n")+",club\n", "--kind", "request")
	s.backend.SetAudience(teaClub, "public").OK()
	s.Kill()
	same(t, "whether requests are left", s.redis.Exists(t.Context(), s.prefix+"request:fans:4:club").Val(), 1)
	same(t, "exported requests", strings.Count(s.export(t), `"request"`), 0)
}
