//go:build unix

package faults

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

const (
	read      action = "read"
	dislike   action = "dislike"
	undislike action = "undislike"
	love      action = "love"
	wow       action = "wow"

	sharers = 3 // the users whom the clients share
)

// request is one call on the post that every client shares.
type request struct {
	user   int
	action action
}

// stances is what each user has: nothing, like, dislike or a reaction.
type stances [sharers]action

func (s stances) after(r request) stances {
	had := s[r.user]
	liked := had != "" && had != dislike
	switch {
	case r.action == love, r.action == wow, r.action == dislike:
		s[r.user] = r.action
	case !liked && (r.action == like || r.action == toggle):
		s[r.user] = like
	case liked && (r.action == unlike || r.action == toggle), had == dislike && r.action == undislike:
		s[r.user] = ""
	}
	return s
}

// agrees reports whether a reply to a user shows these stances.
func (s stances) agrees(user int, reply servicetest.State) bool {
	counts := map[action]int{}
	for _, stance := range s {
		counts[stance]++
	}
	shown := action(reply.Reaction)
	if reply.HasDisliked {
		shown += dislike
	}
	if reply.HasLiked && reply.Reaction == "" {
		shown += like
	}
	return shown == s[user] && reply.LikeCount == counts[like]+counts[love]+counts[wow] && reply.DislikeCount == counts[dislike] &&
		reply.Reactions["love"] == counts[love] && reply.Reactions["wow"] == counts[wow]
}

// likeModel is a post as one caller at a time would see it.
func likeModel() porcupine.Model {
	return porcupine.Model{
		Init: func() any { return stances{} },
		Step: func(state, input, output any) (bool, any) {
			before, r, reply := state.(stances), input.(request), output.(servicetest.State)
			after := before.after(r)
			return after.agrees(r.user, reply) && reply.Changed == (after != before), after
		},
	}
}

func TestLikesAreLinearizable(t *testing.T) {
	t.Parallel()
	const clients, callsEach = 8, 120
	actions := []action{like, unlike, toggle, toggle, read, love, wow, dislike, undislike}
	onRedisAndCluster(t, func(t *testing.T, store storetest.Deployment) {
		instances := []*servicetest.Service{serveWithDislikes(t, store), serveWithDislikes(t, store)}
		instances[0].Backend().SetOwner(post(0), star(0).ID).OK()
		epoch := time.Now()
		history := slices.Concat(servicetest.Together(clients, func(client int) (calls []porcupine.Operation) {
			dice := random(client)
			for range callsEach {
				r := request{dice.IntN(sharers), actions[dice.IntN(len(actions))]}
				called := time.Since(epoch)
				reply, err := r.send(instances[client%len(instances)])
				if err != nil {
					t.Errorf("%v: %v", r, err)
					break
				}
				calls = append(calls, porcupine.Operation{ClientId: client, Input: r, Output: reply, Call: int64(called), Return: int64(time.Since(epoch))})
			}
			return calls
		})...)

		if verdict := porcupine.CheckOperationsTimeout(likeModel(), history, servicetest.Patience); verdict != porcupine.Ok {
			t.Errorf("Porcupine judges the history of %d calls %s", len(history), verdict)
		}
		changes := slices.DeleteFunc(history, func(call porcupine.Operation) bool { return !call.Output.(servicetest.State).Changed })
		events, _ := instances[0].Backend().EventsAfter("")
		if events = slices.DeleteFunc(events, func(event servicetest.Event) bool { return event.Reason == "replaced" }); len(events) != len(changes) {
			t.Errorf("%d changes have %d events", len(changes), len(events))
		}
		instances[0].RequireClean()
	})
}

func serveWithDislikes(t *testing.T, store storetest.Deployment) *servicetest.Service {
	t.Helper()
	return servicetest.Start(t, servicetest.Options{Store: store.Flags(), Flags: []string{"--dislikes", "post"}})
}

func (r request) send(svc *servicetest.Service) (servicetest.State, error) {
	user := fmt.Sprint("user-", r.user)
	switch caller := svc.User(user); r.action {
	case read:
		return caller.Likes(post(0)).Try()
	case dislike:
		return caller.Dislike(post(0)).Try()
	case undislike:
		return caller.Undislike(post(0)).Try()
	case love, wow:
		return caller.React(post(0), string(r.action)).Try()
	default:
		return write{user, r.action, post(0)}.send(caller)
	}
}
