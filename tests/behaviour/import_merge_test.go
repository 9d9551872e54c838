package behaviour

import (
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

const takenWrites = "this store has taken writes through the API"

var smallExport = jsonLines(
	`{'kind':'header','format':3,'entityTypes':'post=1,user=3'}`,
	`{'kind':'user','userId':'ann','name':'Ann'}`,
	`{'kind':'entity','entityType':'post','entityId':'42','ownerId':'ann','audience':'public'}`,
	`{'kind':'follow','userId':'bob','entityType':'user','entityId':'ann'}`,
	`{'kind':'notification_settings','userId':'ann','types':{'like':'silent'}}`,
	`{'kind':'end'}`,
)

func TestAnExportIsRefusedOnceTheStoreHasTakenAWrite(t *testing.T) {
	for name, write := range map[string]func(s site){
		"a like":     func(s site) { s.User("cy").Like(post).OK() },
		"a removal":  func(s site) { s.User("ann").RemoveFollower("bob").OK() },
		"an entity":  func(s site) { s.backend.SetAudience(post, "owner").OK() },
		"a name":     func(s site) { s.backend.PutUser("ann", `{"name": "Anne"}`).OK() },
		"a deletion": func(s site) { s.erase(Post("other")) },
		"a setting":  func(s site) { s.User("ann").SetNotifications(map[string]string{"like": "off"}).OK() },
	} {
		t.Run(name, func(t *testing.T) {
			onRealRedis(t, func(t *testing.T, s site) {
				s.load(t, smallExport)
				write(s)
				before := s.export(t)
				for _, flags := range [][]string{{"import", "-"}, {"import", "-", "--dry-run"}} {
					refused := s.Run(smallExport, flags...)
					same(t, "the status", refused.Status, 1)
					mentions(t, refused.Stderr, takenWrites)
					mentions(t, refused.Stderr, "--merge")
				}
				same(t, "the data", s.export(t), before)

				s.load(t, smallExport, "--merge")
				same(t, "access after the merge", s.backend.Access("di", post).OK().Items[0].Reason, "public")
				sameList(t, s.visitor, Followers(User("ann")), "bob")
				mentions(t, s.Run(smallExport, "import", "-").Stderr, takenWrites)
			})
		})
	}
}

func TestOnlyWritesThroughTheAPIKeepAnExportOut(t *testing.T) {
	t.Parallel()
	from := embedded.start(t, "--dislikes", "post")
	from.hideThings()
	exported := from.export(t)
	lines := slices.Collect(strings.Lines(exported))
	for _, kind := range []store{embedded, oneRedis, cluster} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			s := kind.start(t)
			mentions(t, s.Run(strings.Join(lines[:len(lines)-4], ""), "import", "-").Stderr, "cut short")
			s.User("ann").Likes(post).OK()
			s.load(t, exported)
			same(t, "the export", s.export(t), exported)

			// The block ends a follow, and the deletion a like.
			s.load(t, "kind,userId,entityType,entityId\nfollow,di,user,ed\nblock,di,user,ed\nlike,di,post,brief\n")
			s.load(t, jsonLines(`{'kind':'deletion','entityType':'post','entityId':'brief'}`))
			same(t, "the status of a repair", s.Run("", "check", "--repair").Status, 0)
			sameSummary(t, s.Run(exported, "import", "-"), 0, "0 created")
		})
	}
}

func TestAMigratedStoreKeepsAnExportOutUnlessItIsEmpty(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		write  func(s *Service)
		status int
	}{
		"empty":     {func(*Service) {}, 0},
		"a record":  {func(s *Service) { s.Backend().SetAudience(post, "owner").OK() }, 1},
		"an edge":   {func(s *Service) { s.User("bob").Like(post).OK() }, 1},
		"a setting": {func(s *Service) { s.User("ann").SetNotifications(map[string]string{"like": "off"}).OK() }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, _ := oneRedis.reserve(t)
			released := options
			released.Program = Release(t, 3)
			svc := Start(t, released)
			c.write(svc)
			svc.Kill()
			result := importInto(t, options, smallExport)
			same(t, "the status", result.Status, c.status)
			same(t, "whether it says why", strings.Contains(result.Stderr, takenWrites), c.status == 1)
		})
	}
}

func TestAUsersExportHasTypesThatWereAddedSinceTheStart(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		lines := jsonLines(
			`{'kind':'entity','entityType':'video','entityId':'2','ownerId':'ann'}`,
			`{'kind':'like','userId':'ann','entityType':'video','entityId':'1','createdAt':'2024-05-01T09:00:00.000000Z'}`,
		)
		s.load(t, lines, "--entity-types", "video=9")
		downloaded := string(s.User("ann").Export("ann").Body)
		mentions(t, downloaded, lines)
		mentions(t, downloaded, "video=9")
	})
}
