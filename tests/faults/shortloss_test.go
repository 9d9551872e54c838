//go:build unix

package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestALostLikeIsReportedAndHidesNothing(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serveWithBoards(t, redis)
	public, private := newScene(svc, "public"), newScene(svc, "private")
	svc.Backend().SetPrivate(private.owner.ID, true).OK()
	do(t, redis, "SAVE")
	svc.User("ann").Like(public.post).OK()

	must(t, redis.Restart())
	awaitLoss(t, svc)
	awaitLog(t, svc, lossInPartition0)
	same(t, "socialsvc_access_uncertain", svc.Metric("socialsvc_access_uncertain"), 0)
	requireRightAnswers(t, svc, public, private)
}

// requireRightAnswers fails the test unless a public and a private account work as usual.
func requireRightAnswers(t *testing.T, svc *servicetest.Service, public, private scene) {
	t.Helper()
	stranger := svc.User("stranger")
	requireServed(t, svc.Visitor(), public.post)
	requireServed(t, stranger, public.owner)
	requireServed(t, svc.User(private.fan.ID), private.post)
	requireServed(t, svc.User(private.owner.ID), private.post)
	same(t, "a public post's likes after one more", stranger.Like(public.post).OK().LikeCount, 2)
	same(t, "a public user is followed", stranger.Follow(public.owner).OK().HasFollowed, true)
	same(t, "a private user is asked", stranger.Follow(private.owner).OK().HasRequested, true)
	same(t, "a private user's post is hidden", stranger.Likes(private.post).OK().IsHidden, true)
	stranger.Like(private.post).Refused(403, "private")
	svc.User(public.owner.ID).Notifications("").OK()
}

// scene is an owner, their post, and a fan who follows the one and likes the other.
type scene struct{ owner, fan, post servicetest.Entity }

func newScene(svc *servicetest.Service, name string) scene {
	s := scene{servicetest.User(name + "-owner"), servicetest.User(name + "-fan"), servicetest.Post(name)}
	svc.Backend().Publish(s.post, s.owner.ID, time.Now()).OK()
	svc.User(s.fan.ID).Follow(s.owner).OK()
	svc.User(s.fan.ID).React(s.post, "love").OK()
	return s
}

// seenBy describes what a user is shown of a scene.
func (s scene) seenBy(user servicetest.Client) string {
	likes, profile := user.Likes(s.post), user.Profile(s.owner.ID)
	state, _ := likes.Try()
	owner, _ := profile.Try()
	timeline := user.Timeline(servicetest.TimelineOf(s.owner.ID))
	page, _ := timeline.Try()
	return fmt.Sprint(likes.Status, state.IsHidden, profile.Status, owner.IsPrivate, timeline.Status, len(page.Items))
}

// seenOn describes what an instance shows the fan and a visitor, and whether it lets the fan follow someone.
func (s scene) seenOn(svc *servicetest.Service) string {
	fan := svc.User(s.fan.ID)
	follow := fan.Follow(servicetest.User("star")).Status
	return fmt.Sprintln(s.seenBy(fan), s.seenBy(svc.Visitor()), follow, fan.Unfollow(servicetest.User("star")).Status)
}

// narrowingWrites take access away in a scene.
var narrowingWrites = map[string]func(svc *servicetest.Service, s scene){
	"private":        func(svc *servicetest.Service, s scene) { svc.Backend().SetPrivate(s.owner.ID, true).OK() },
	"audience":       func(svc *servicetest.Service, s scene) { svc.Backend().SetAudience(s.post, "owner").OK() },
	"owner":          func(svc *servicetest.Service, s scene) { svc.Backend().SetOwner(s.post, "closed-owner").OK() },
	"block":          func(svc *servicetest.Service, s scene) { svc.User(s.owner.ID).Block(s.fan.ID).OK() },
	"removal":        func(svc *servicetest.Service, s scene) { svc.User(s.owner.ID).RemoveFollower(s.fan.ID).OK() },
	"friend-removal": func(svc *servicetest.Service, s scene) { svc.User(s.owner.ID).RemoveFollower(s.fan.ID).OK() },
	"close-friend":   func(svc *servicetest.Service, s scene) { svc.User(s.owner.ID).RemoveCloseFriend(s.fan.ID).OK() },
	"deactivation":   func(svc *servicetest.Service, s scene) { svc.Backend().SetDeactivated(s.owner.ID, true).OK() },
	"unpublishing":   func(svc *servicetest.Service, s scene) { svc.Backend().PutEntity(s.post, `{"publishedAt": null}`).OK() },
	"suspension": func(svc *servicetest.Service, s scene) {
		svc.Backend().Suspend(s.fan.ID, time.Now().Add(time.Hour)).OK()
	},
	"deleted-user": func(svc *servicetest.Service, s scene) {
		svc.Backend().DeleteUser(s.fan.ID).OK()
		svc.Backend().AwaitDeletion(s.fan)
	},
	"deleted-post": func(svc *servicetest.Service, s scene) {
		svc.Backend().DeleteEntity(s.post).OK()
		svc.Backend().AwaitDeletion(s.post)
	},
}

// healingTime is how soon after the store's return every lost write must be back.
const healingTime = 5 * time.Second

// awaitAnswer returns the first answer that has no 503 in it. Every answer before it is a failure, and none is wrong.
func awaitAnswer(t *testing.T, ask func() string) (answer string) {
	t.Helper()
	servicetest.Eventually(t, "an answer that is not 503", func() bool {
		answer = ask()
		return !strings.Contains(answer, "503")
	})
	return answer
}

func TestAShortLossHealsItself(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, partitions string
		writerStops      bool
	}{
		{"two instances", "1", false},
		{"two instances and four partitions", "4", false},
		{"an instance that only reads", "4", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			redis := storetest.Redis(t)
			writer := serveWithBoards(t, redis, "--partitions", c.partitions)
			reader := serveWithBoards(t, redis)
			public, private, scenes := newScene(writer, "open"), newScene(writer, "closed"), map[string]scene{}
			for name := range narrowingWrites {
				scenes[name] = newScene(writer, name)
			}
			writer.Backend().SetPrivate(private.owner.ID, true).OK()
			writer.Backend().SetPrivate(scenes["removal"].owner.ID, true).OK()
			for _, s := range []scene{scenes["close-friend"], scenes["friend-removal"]} {
				writer.User(s.owner.ID).AddCloseFriend(s.fan.ID).OK()
				writer.Backend().SetAudience(s.post, "close_friends").OK()
			}
			do(t, redis, "SAVE")

			seen := map[string]string{}
			for name, write := range narrowingWrites {
				before := scenes[name].seenOn(writer)
				write(writer, scenes[name])
				seen[name] = scenes[name].seenOn(writer)
				same(t, "the "+name+" changes what is seen", seen[name] != before, true)
			}
			instances := []*servicetest.Service{writer, reader}
			catchUp(t, instances...)
			if c.writerStops {
				writer.Stop()
				instances = instances[1:]
			}
			must(t, redis.Restart())

			for _, svc := range instances {
				for name, s := range scenes {
					same(t, "what is seen after the "+name, awaitAnswer(t, func() string { return s.seenOn(svc) }), seen[name])
				}
				awaitLoss(t, svc)
				same(t, "socialsvc_access_uncertain", svc.Metric("socialsvc_access_uncertain"), 0)
				same(t, "the losses that an instance counted", svc.Metric("socialsvc_data_loss_total"), 1)
			}
			latecomer := serveWithBoards(t, redis)
			for name, s := range scenes {
				same(t, "what a new instance shows after the "+name, s.seenOn(latecomer), seen[name])
			}
			requireRightAnswers(t, reader, public, private)
			reader.Backend().AwaitDeletion(scenes["deleted-user"].fan)
			reader.Backend().AwaitDeletion(scenes["deleted-post"].post)
			repair(t, instances...)
		})
	}
}

func TestABlockAtTheEndOfTheAOFComesBackWithNoRequest(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t, durable()...)
	svc := serve(t, redis)
	s := newScene(svc, "popular")
	aofs, err := filepath.Glob(filepath.Join(redis.Dir(), "appendonlydir", "*.incr.aof"))
	must(t, err)
	before, err := os.Stat(aofs[0])
	must(t, err)
	svc.User("stranger").Block(s.owner.ID).OK()

	redis.Kill()
	must(t, os.Truncate(aofs[0], before.Size()))
	must(t, redis.Restart())
	returned := time.Now()
	servicetest.Eventually(t, "the block to be back", func() bool {
		return redis.Client().ZCard(t.Context(), "block:fans:3:"+s.owner.ID).Val() == 1
	})
	if took := time.Since(returned); took > healingTime {
		t.Errorf("that took %s", took)
	}
	awaitLoss(t, svc)
	same(t, "a follower's timeline", svc.User(s.fan.ID).WalkTimeline(servicetest.Home), []servicetest.Entity{s.post})
	svc.User("stranger").Like(s.post).Refused(403, "blocked")
}

func TestLostPostsComeBackAndTheSiteStaysUp(t *testing.T) {
	t.Parallel()
	const lost = 1100
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	svc.User("ann").Block("troll").OK()
	svc.User("bob").Follow(servicetest.User("ann")).OK()
	do(t, redis, "SAVE")
	for batch := range lost / 50 {
		servicetest.Together(50, func(i int) servicetest.State { return svc.Backend().Publish(post(50*batch+i), "ann", time.Now()).OK() })
	}
	want := svc.User("bob").WalkTimeline(servicetest.Home + "?limit=100")
	same(t, "the posts", len(want), lost)

	must(t, redis.Restart())
	awaitAnswer(t, func() string { return fmt.Sprint(svc.User("bob").Timeline(servicetest.Home).Status) })
	same(t, "the timeline", svc.User("bob").WalkTimeline(servicetest.Home+"?limit=100"), want)
	awaitLoss(t, svc)
	same(t, "socialsvc_access_uncertain", svc.Metric("socialsvc_access_uncertain"), 0)
	repair(t, svc)
}

// healAfter restarts Redis on its snapshot. An instance that knows nothing of the lost writes takes new ones before the
// first has noticed. It returns once the first has healed the loss.
func healAfter(t *testing.T, svc *servicetest.Service, redis *storetest.Server, write func(fresh *servicetest.Service)) {
	t.Helper()
	svc.Signal(syscall.SIGSTOP)
	must(t, redis.Restart())
	write(serve(t, redis))
	svc.Signal(syscall.SIGCONT)
	awaitLog(t, svc, "have been made again")
}

func TestHealingLeavesUndoneWhatWasUndoneAndOverwritesNothingLater(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	undone, later := newScene(svc, "undone"), newScene(svc, "later")
	svc.User("ann").Block("troll").OK()
	do(t, redis, "SAVE")
	for _, s := range []scene{undone, later} {
		svc.Backend().SetPrivate(s.owner.ID, true).OK()
		svc.User(s.owner.ID).Block("stranger").OK()
	}
	reverse := func(svc *servicetest.Service, s scene) {
		svc.Backend().SetPrivate(s.owner.ID, false).OK()
		svc.User(s.owner.ID).Unblock("stranger").OK()
	}
	reverse(svc, undone)
	svc.Backend().Suspend(later.owner.ID, time.Now().Add(time.Hour)).OK()

	healAfter(t, svc, redis, func(fresh *servicetest.Service) { reverse(fresh, later) })
	for _, s := range []scene{undone, later} {
		same(t, s.owner.ID+" is private", svc.Backend().Profile(s.owner.ID).OK().IsPrivate, false)
		svc.User("stranger").Like(s.post).OK()
	}
	svc.User(later.owner.ID).Like(undone.post).Refused(403, "account_suspended")
}

func TestALossOfTheStoresFirstPrivacyHealsWhatWasOwnedJustBefore(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serveWithBoards(t, redis)
	public := newScene(svc, "public")
	svc.User("ann").Like(post(0)).OK()
	do(t, redis, "SAVE")
	svc.Backend().SetOwner(post(0), "bob").OK()
	svc.Backend().SetPrivate("bob", true).OK()

	must(t, redis.Restart())
	awaitLog(t, svc, "have been made again")
	for _, instance := range []*servicetest.Service{svc, serveWithBoards(t, redis)} {
		same(t, "the post is hidden", instance.User("ann").Likes(post(0)).OK().IsHidden, true)
		requireServed(t, instance.Visitor(), public.post)
	}
}

func TestWhatWasHealedIsHealedAgainAfterASecondLoss(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serveWithBoards(t, redis)
	public, private := newScene(svc, "public"), newScene(svc, "private")
	do(t, redis, "SAVE")
	svc.Backend().SetPrivate(private.owner.ID, true).OK()
	want := private.seenBy(svc.Visitor())

	restart, dropMeta := func() { must(t, redis.Restart()) }, func() { do(t, redis, "DEL", "socialsvc:partition") }
	for i, lose := range []func(){restart, restart, dropMeta} {
		lose()
		servicetest.Eventually(t, "the loss to be counted", func() bool { return svc.Metric("socialsvc_data_loss_total") > float64(i) })
		same(t, "what a visitor sees", awaitAnswer(t, func() string { return private.seenBy(svc.Visitor()) }), want)
		requireServed(t, svc.Visitor(), public.post)
	}
}
