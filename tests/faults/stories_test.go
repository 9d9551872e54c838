//go:build unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// story is some requests before a snapshot, and some after it that are lost. Each is its caller, who is "backend" or a
// user, a method, a path and any body. They name the users @a, @b and @c and the posts @1, @2 and @3, which are its own.
type story struct{ kept, lost []string }

const (
	goPrivate       = `backend PUT users/@a {"isPrivate":true}`
	deleteUser      = `backend DELETE users/@a`
	deleteWithPosts = `backend DELETE users/@a?entities=true`
	restoreUser     = `backend PUT users/@a {"restore":true}`
	ownPost         = `backend PUT entities/post/@1 {"ownerId":"@a"}`
	handOver        = `backend PUT entities/post/@1 {"ownerId":"@b"}`
	leave           = `@b DELETE follows/user/@a`
)

var followedInPrivate = []string{ownPost, `@b PUT follows/user/@a`, goPrivate}

// In these the outcome of a write depends on those around it.
var tangledStories = []story{
	{[]string{ownPost}, []string{goPrivate, deleteUser, restoreUser}},
	{[]string{goPrivate}, []string{ownPost, deleteUser, restoreUser}},
	{[]string{goPrivate}, []string{ownPost, deleteWithPosts, restoreUser}},
	{[]string{goPrivate, ownPost}, []string{deleteUser, handOver}},
	{[]string{goPrivate, ownPost}, []string{deleteUser, `backend PUT entities/post/@1 {"audience":null}`}},
	{[]string{goPrivate, ownPost}, []string{deleteUser, restoreUser, deleteUser}},
	{[]string{ownPost}, []string{deleteWithPosts, restoreUser, deleteUser}},
	{[]string{ownPost}, []string{deleteUser, restoreUser, deleteWithPosts}},
	{[]string{ownPost}, []string{handOver, deleteWithPosts, restoreUser}},
	{followedInPrivate, []string{deleteUser, restoreUser, goPrivate, ownPost}},
	{[]string{ownPost, `@a PUT blocks/@b`}, []string{deleteUser, restoreUser, ownPost, `@a PUT blocks/@b`}},
	{followedInPrivate, []string{leave, `@a DELETE me/followers/@b`}},
	{followedInPrivate, []string{leave, `@a PUT blocks/@b`, `@a DELETE blocks/@b`}},
	{followedInPrivate, []string{`backend DELETE users/@b`, `backend PUT users/@b {"restore":true}`}},
	{[]string{deleteUser, handOver}, []string{restoreUser, ownPost, `@a PUT blocks/@b`, `@a PUT blocks/@c`}},
	{[]string{ownPost, `@b PUT follows/post/@1`}, []string{`@b DELETE follows/post/@1`, `backend PUT entities/post/@1 {"audience":"members"}`}},
	{
		[]string{goPrivate, `backend PUT entities/post/@1 {"ownerId":"@a","audience":"followers"}`, `@b PUT follows/user/@a`},
		[]string{`@a PUT me/followers/@b`, `@a DELETE me/followers/@b`, `backend PUT users/@a {"isPrivate":false}`},
	},
}

func randomStory(dice *rand.Rand) (h story) {
	pick := func(choices ...string) string { return choices[dice.IntN(len(choices))] }
	request := func(isLost bool) string {
		user, other, post := pick("@a", "@b"), pick("@a", "@b", "@c"), "entities/post/"+pick("@1", "@2", "@3")
		field := pick(`"ownerId":"`+user+`"`, `"ownerId":null`, `"parent":"post:@1"`, `"parent":null`,
			`"audience":`+pick(`null`, `"followers"`, `"close_friends"`, `"members"`, `"owner"`))
		if !isLost && dice.IntN(2) == 0 {
			return pick(other+" PUT follows/user/"+user, user+" PUT me/followers/"+other, user+" PUT me/close-friends/"+other,
				"backend PUT "+post+` {"ownerId":"`+user+`"}`)
		}
		return pick(
			"backend PUT users/"+user+` {"`+pick("isPrivate", "isPrivate", "isDeactivated")+`":`+pick("true", "false")+"}",
			"backend DELETE users/"+user+pick("", "?entities=true"), "backend PUT users/"+user+` {"restore":true}`,
			"backend PUT "+post+" {"+field+"}", "backend PUT "+post+` {"restore":true,`+field+"}",
			"backend DELETE "+post+pick("", "?children=true"),
			user+pick(" PUT", " DELETE")+" blocks/"+other,
			user+" DELETE "+pick("me/followers/", "me/close-friends/", "follows/user/")+other,
		)
	}
	for range 12 {
		h.kept = append(h.kept, request(false))
		h.lost = append(h.lost, request(true))
	}
	return h
}

// play sends some requests of the story with a number. Any may be refused.
func play(svc *servicetest.Service, number int, requests ...string) {
	for _, request := range requests {
		words := strings.Fields(strings.ReplaceAll(request, "@", fmt.Sprint(number, "-")))
		caller, method, path := svc.ActAs(words[0]), words[1], words[2]
		if words[0] == "backend" {
			caller = svc.Backend()
		}
		var body any
		if len(words) > 3 {
			body = words[3]
		}
		if caller.Do(method, "/v1/"+path, body).Status == 202 && method == "DELETE" {
			awaitDeletions(svc, number)
		}
	}
}

func partsOf(number int) (users, posts []servicetest.Entity) {
	for i := range 3 {
		users = append(users, servicetest.User(fmt.Sprintf("%d-%c", number, 'a'+i)))
		posts = append(posts, servicetest.Post(fmt.Sprintf("%d-%d", number, 1+i)))
	}
	return users, posts
}

func awaitDeletions(svc *servicetest.Service, number int) {
	for _, e := range slices.Concat(partsOf(number)) {
		if svc.Backend().Deletion(e).Status == 200 {
			svc.Backend().AwaitDeletion(e)
		}
	}
}

// standing is what a story has led to.
type standing struct{ records, admitted []string }

func standingOf(svc *servicetest.Service, number int) (s standing) {
	awaitDeletions(svc, number)
	users, posts := partsOf(number)
	for _, user := range users {
		reply := svc.Backend().Profile(user.ID)
		profile, _ := reply.Try()
		s.records = append(s.records, fmt.Sprintln(user.ID, reply.Status == 410, profile.IsPrivate, profile.IsDeactivated))
		for _, access := range svc.Backend().Access(user.ID, posts...).OK().Items {
			if access.CanView {
				s.admitted = append(s.admitted, user.ID+" to "+access.ID)
			}
		}
	}
	for _, post := range posts {
		reply := svc.Backend().Registration(post)
		record, _ := reply.Try()
		s.records = append(s.records, fmt.Sprintln(post.ID, reply.Status, record.OwnerID, record.Audience, record.Parent))
	}
	return s
}

// loseStories has the stories' later writes lost by a server, and checks what they heal to. Each tangled one is there
// several times, so that its users and posts fall in different partitions.
func loseStories(t *testing.T, dice *rand.Rand, instances []*servicetest.Service, server *storetest.Server, awaitReturn func() error) {
	svc, stories := instances[0], slices.Repeat(tangledStories, 4)
	for range 40 {
		stories = append(stories, randomStory(dice))
	}
	after := func(requests func(story) []string) []standing {
		return servicetest.Together(len(stories), func(i int) standing {
			play(svc, i, requests(stories[i])...)
			return standingOf(svc, i)
		})
	}

	after(func(h story) []string { return h.kept })
	do(t, server, "SAVE")
	before := after(func(h story) []string { return h.lost })
	must(t, server.Restart())
	must(t, awaitReturn())
	for _, instance := range instances {
		awaitLoss(t, instance)
		awaitAnswer(t, func() string { return fmt.Sprint(instance.Backend().Leaderboard("post").Status) })
	}
	for i, healed := range after(func(story) []string { return nil }) {
		gained := slices.DeleteFunc(healed.admitted, func(pair string) bool { return slices.Contains(before[i].admitted, pair) })
		if !slices.Equal(healed.records, before[i].records) || len(gained) > 0 {
			t.Errorf("%q\nhealed to %q\ninstead of %q\nand admits %q", stories[i], healed.records, before[i].records, gained)
		}
	}
	repair(t, instances...)
}

func TestAnyLostStoryHealsToTheSameRecordsAndAdmitsNobodyMore(t *testing.T) {
	t.Parallel()
	for stream, partitions := range []string{"1", "4"} {
		t.Run(partitions+" partitions", func(t *testing.T) {
			t.Parallel()
			redis := storetest.Redis(t)
			instances := []*servicetest.Service{serve(t, redis, "--partitions", partitions), serve(t, redis)}
			loseStories(t, random(stream), instances, redis, func() error { return nil })
		})
	}
	t.Run("one master of a cluster", func(t *testing.T) {
		t.Parallel()
		cluster := storetest.Cluster(t, 0)
		instances := []*servicetest.Service{serve(t, cluster, "--partitions", "3"), serve(t, cluster)}
		loseStories(t, random(2), instances, cluster.Masters[1], cluster.AwaitHealth)
	})
}

func TestARestoredUsersWritesHealWhereTheirTombstoneHasComeBack(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	svc := serve(t, cluster, "--partitions", "8")
	where, lost, backend := layoutOf(t, cluster), cluster.Masters[1], svc.Backend()
	user, troll, owned := where.on(cluster.Masters[0], "user"), where.on(lost, "user"), where.on(lost, "post")
	erase(svc, user)
	do(t, lost, "SAVE")
	backend.PutUser(user.ID, `{"restore": true}`).OK()
	backend.SetOwner(owned, user.ID).OK()
	svc.User(user.ID).Block(troll.ID).OK()

	must(t, lost.Restart())
	must(t, cluster.AwaitHealth())
	awaitLoss(t, svc)
	repair(t, svc)
	same(t, "what the troll is told of the post", backend.Access(troll.ID, owned).OK().Items[0].Reason, "blocked")
}

func TestASecondHealerErasesNothingAgain(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	late, first := serve(t, redis), serve(t, redis)
	do(t, redis, "SAVE")
	play(late, 0, deleteUser, restoreUser)
	catchUp(t, first)
	first.Signal(syscall.SIGSTOP)
	play(late, 0, handOver) // Having heard more, it will make all its values again.

	late.Signal(syscall.SIGSTOP)
	must(t, redis.Restart())
	first.Signal(syscall.SIGCONT)
	awaitLog(t, first, "have been made again")
	first.Backend().PutUser("0-a", `{"name": "New"}`).OK()
	late.Signal(syscall.SIGCONT)
	awaitLog(t, late, "have been made again")
	same(t, "the name", late.Backend().Profile("0-a").OK().Name, "New")
}

func TestALostAudienceComesBackThoughTheOwnerHasBeenDeletedSince(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	play(svc, 0, ownPost)
	do(t, redis, "SAVE")
	play(svc, 0, `backend PUT entities/post/@1 {"ownerId":"@a","audience":"owner"}`)

	healAfter(t, svc, redis, func(fresh *servicetest.Service) { play(fresh, 0, deleteUser) })
	record := svc.Backend().Registration(servicetest.Post("0-1")).OK()
	same(t, "the owner and the audience", []string{record.OwnerID, record.Audience}, []string{"", "owner"})
}

func TestHealingADeletionAndItsRestoreKeepsWhatCameAfterTheLoss(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	play(svc, 0, ownPost, `@c PUT follows/user/@a`)
	do(t, redis, "SAVE")
	play(svc, 0, deleteWithPosts, restoreUser)

	healAfter(t, svc, redis, func(fresh *servicetest.Service) {
		play(fresh, 0, goPrivate, `@a PUT blocks/@b`, `backend PUT entities/post/@2 {"ownerId":"@a"}`,
			`backend PUT entities/post/@3 {"ownerId":"@a","audience":"public"}`)
	})
	same(t, "who is admitted", standingOf(svc, 0).admitted, []string{"0-a to 0-2", "0-a to 0-3", "0-c to 0-3"})
}

func TestAnInstanceThatHadNotHeardOfTheLastWriteDoesNotUndoIt(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	writer, behind := serve(t, redis), serve(t, redis)
	play(writer, 0, ownPost, `backend PUT entities/post/@2 {"ownerId":"@b"}`, goPrivate, `@b PUT blocks/@c`)
	do(t, redis, "SAVE")
	play(writer, 0, `backend PUT users/@a {"isPrivate":false}`, `@b DELETE blocks/@c`)
	catchUp(t, behind)
	behind.Signal(syscall.SIGSTOP)
	play(writer, 0, goPrivate, `@b PUT blocks/@c`)
	want := standingOf(writer, 0)

	writer.Signal(syscall.SIGSTOP)
	must(t, redis.Restart())
	for _, svc := range []*servicetest.Service{behind, writer} {
		svc.Signal(syscall.SIGCONT)
		awaitLog(t, svc, "have been made again")
	}
	same(t, "what the other instance shows", standingOf(behind, 0), want)
}

func TestALostEditBringsBackARegistrationThatWasForgotten(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	play(svc, 0, goPrivate, ownPost)
	do(t, redis, "SAVE")
	play(svc, 0, `backend PUT entities/post/@2 {"ownerId":"@b","audience":"owner"}`, `backend PUT entities/post/@3 {"parent":"post:@1"}`)
	for _, half := range []string{"x", "y"} { // The journal holds less than both.
		succeed(t, svc, edgeLines(5600, `{"kind":"entity","entityType":"post","entityId":"`+half+`%d"}`), "import", "-")
		catchUp(t, svc)
	}
	play(svc, 0, `backend PUT entities/post/@2 {"topics":["post:news"]}`, `backend PUT entities/post/@3 {"topics":["post:news"]}`)
	want := standingOf(svc, 0)

	must(t, redis.Restart())
	awaitLog(t, svc, "have been made again")
	same(t, "the first of the flood", svc.Backend().Registration(servicetest.Post("x0")).Status, 404)
	same(t, "the edited posts", standingOf(svc, 0), want)
}

func TestALostWriteOfALostTypeHoldsUpNoHealing(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	play(svc, 0, ownPost)
	do(t, redis, "SAVE")
	newer := serve(t, redis, "--entity-types", "video=9")
	play(newer, 0, `backend PUT entities/video/1 {"ownerId":"@a"}`, goPrivate)
	newer.Stop()
	want := standingOf(svc, 0)

	must(t, redis.Restart())
	awaitLog(t, svc, "have been made again")
	same(t, "the rest", standingOf(svc, 0), want)
}
