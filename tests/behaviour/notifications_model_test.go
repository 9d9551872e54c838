package behaviour

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

var (
	inboxSeed   = flag.Uint64("inbox-seed", 1, "chooses the steps of the model test of inboxes")
	inboxRounds = flag.Int("inbox-rounds", 10, "rounds of that test")
)

var rowTypes = []string{"like", "follow", "request", "accepted", "comment"}

// inboxModel says what each inbox holds. The service decides which writes succeed, which other tests cover.
type inboxModel struct {
	t      *testing.T
	clock  int
	edges  map[modelTie]int // and when each was made
	owners map[Entity]string
	rows   map[modelRowKey]*modelRow
	marks  map[string]int
	modes  map[modelRowKey]string // by user and type
	absent map[string]bool        // suspended or deactivated
	pushes []string

	private, suspended map[string]bool
	ownerOnly          map[Entity]bool // those that have lost a private or deactivated owner
}

// modelTie is an edge, or one of the app's notifications, whose kind is then its row's type and user.
type modelTie struct {
	kind, user string
	entity     Entity
}

type modelRowKey struct {
	user, what string
	entity     Entity
}

type modelRow struct {
	latest  int
	news    map[string]int // when each actor made its news
	readTo  int
	removed bool

	data, dataActor string
	answers         map[string]string // to each asker's last request
	rangAgain       map[string]bool
}

func (m *inboxModel) has(kind, user string, e Entity) bool {
	return m.edges[modelTie{kind, user, e}] > 0
}

func (m *inboxModel) silences(user, actor string) bool {
	return m.has("mute", user, User(actor)) || m.has("block", user, User(actor)) || m.has("block", actor, User(user)) || m.absent[actor]
}

// hides reports whether the app's notifications about an entity are kept from a user.
func (m *inboxModel) hides(user string, e Entity) bool {
	owner := m.owners[e]
	if e.Type == "user" {
		owner = e.ID
	}
	if user == owner {
		return m.suspended[owner]
	}
	isBlocked := m.has("block", user, User(owner)) || m.has("block", owner, User(user))
	return m.absent[owner] || isBlocked || m.ownerOnly[e] || m.private[owner] && !m.has("follow", user, User(owner))
}

func (m *inboxModel) cut(gone func(modelTie) bool) {
	maps.DeleteFunc(m.edges, func(tie modelTie, _ int) bool { return gone(tie) })
	maps.DeleteFunc(m.rows, func(key modelRowKey, _ *modelRow) bool {
		return key.what == "accepted" && !m.has("follow", key.user, key.entity)
	})
}

func (m *inboxModel) unlink(kind, user string, e Entity) {
	m.cut(func(tie modelTie) bool { return tie == modelTie{kind, user, e} })
}

// link makes an edge if it is new, and then its news in a row.
func (m *inboxModel) link(tie modelTie, key modelRowKey, actor string) {
	if m.edges[tie] > 0 {
		return
	}
	m.clock++
	m.edges[tie] = m.clock
	m.ring(key, actor)
}

func (m *inboxModel) mayRing(key modelRowKey, actor string) bool {
	return key.user != "" && key.user != actor && !m.silences(key.user, actor) && m.modeOf(key) != "off"
}

func (m *inboxModel) modeOf(key modelRowKey) string {
	return cmp.Or(m.modes[modelRowKey{user: key.user, what: key.what}], "on")
}

// push logs the news that is about to enter a row, unless the row is one of edges and is unread already.
func (m *inboxModel) push(key modelRowKey) {
	row, wasUnread := m.rows[key], false
	for actor, at := range row.news {
		isUnread := at > max(m.marks[key.user], row.readTo) && m.has(key.what, actor, key.entity) && !m.silences(key.user, actor)
		wasUnread = wasUnread || isUnread && (key.what == "like" || key.what == "follow")
	}
	if m.modeOf(key) == "on" && !wasUnread {
		m.pushes = append(m.pushes, fmt.Sprintf("%s %s %s:%s", key.user, key.what, key.entity.Type, key.entity.ID))
	}
}

func (m *inboxModel) ring(key modelRowKey, actor string) {
	if !m.mayRing(key, actor) {
		return
	}
	if m.rows[key] == nil {
		m.rows[key] = &modelRow{news: map[string]int{}, answers: map[string]string{}, rangAgain: map[string]bool{}}
	}
	row := m.rows[key]
	again := row.answers[actor] == "rejected" && !row.rangAgain[actor]
	if row.news[actor] == 0 || actor == "" || row.answers[actor] == "accepted" || again {
		m.push(key)
		row.news[actor], row.latest, row.removed, row.rangAgain[actor] = m.clock, m.clock, false, row.rangAgain[actor] || again
	}
	delete(row.answers, actor)
}

// answer ends a request, if there is one.
func (m *inboxModel) answer(user, requester, answer string) {
	if row := m.rows[modelRowKey{user, "request", User(user)}]; row != nil && m.has("request", requester, User(user)) {
		row.answers[requester] = answer
	}
	m.unlink("request", requester, User(user))
}

// post is one of the app's own notifications, or with no actor a notice.
func (m *inboxModel) post(user, actor string, e Entity, data string) {
	tie, key := modelTie{"comment " + user, actor, e}, modelRowKey{user, "comment", e}
	if !m.mayRing(key, actor) || m.hides(user, e) || actor != "" && m.edges[tie] > 0 {
		return
	}
	delete(m.edges, tie)
	m.link(tie, key, actor)
	m.rows[key].data, m.rows[key].dataActor = data, actor
}

func (m *inboxModel) accept(user, requester string) {
	if m.has("request", requester, User(user)) {
		m.answer(user, requester, "accepted")
		m.link(modelTie{"follow", requester, User(user)}, modelRowKey{requester, "accepted", User(user)}, user)
	}
}

func (m *inboxModel) sever(follower, followed string) {
	m.unlink("follow", follower, User(followed))
	m.unlink("request", follower, User(followed))
}

func (m *inboxModel) setOwner(e Entity, owner string) {
	if m.owners[e] != owner {
		delete(m.rows, modelRowKey{m.owners[e], "like", e})
		m.owners[e] = owner
	}
}

func (m *inboxModel) erase(e Entity) {
	isIt := func(user string) bool { return User(user) == e }
	m.cut(func(tie modelTie) bool {
		return tie.entity == e || isIt(tie.user) || isIt(strings.TrimPrefix(tie.kind, "comment "))
	})
	for key, row := range m.rows {
		maps.DeleteFunc(row.news, func(actor string, _ int) bool { return isIt(actor) })
		maps.DeleteFunc(row.rangAgain, func(actor string, _ bool) bool { return isIt(actor) })
		if key.entity == e || isIt(key.user) {
			delete(m.rows, key)
		}
	}
	maps.DeleteFunc(m.modes, func(key modelRowKey, _ string) bool { return isIt(key.user) })
	for owned, owner := range m.owners {
		if isIt(owner) && (m.private[owner] || m.absent[owner] && !m.suspended[owner]) {
			m.ownerOnly[owned] = true
		}
	}
	delete(m.ownerOnly, e)
	for _, users := range []map[string]bool{m.absent, m.suspended, m.private} {
		maps.DeleteFunc(users, func(user string, _ bool) bool { return isIt(user) })
	}
	maps.DeleteFunc(m.owners, func(owned Entity, owner string) bool { return owned == e || isIt(owner) })
}

// inbox gives a user's rows as inboxLine does.
func (m *inboxModel) inbox(user string) (lines []string) {
	for _, key := range slices.SortedFunc(maps.Keys(m.rows), func(a, b modelRowKey) int { return m.rows[b].latest - m.rows[a].latest }) {
		stored := m.rows[key]
		if key.user != user || stored.removed || key.what == "comment" && m.hides(user, key.entity) {
			continue
		}
		kind := strings.Replace(key.what, "comment", "comment "+user, 1)
		var actors []string
		for _, tie := range slices.SortedFunc(maps.Keys(m.edges), func(a, b modelTie) int { return m.edges[b] - m.edges[a] }) {
			if tie.kind == kind && tie.entity == key.entity && tie.user != user {
				actors = append(actors, tie.user)
			}
		}
		if key.what == "accepted" {
			actors = []string{key.entity.ID}
		}
		row, hasNotice := Notification{Entity: key.entity, What: key.what, ActorCount: len(actors)}, slices.Contains(actors, "")
		if hasNotice {
			row.ActorCount--
		}
		for _, actor := range slices.DeleteFunc(actors, func(actor string) bool { return m.silences(user, actor) }) {
			row.IsUnread = row.IsUnread || stored.news[actor] > max(m.marks[user], stored.readTo)
			if actor == stored.dataActor && stored.data != "" {
				row.Data = []byte(stored.data)
			}
			if len(row.Actors) < 3 && actor != "" {
				row.Actors = append(row.Actors, Row{UserID: actor})
			}
		}
		if row.Actors != nil || hasNotice {
			lines = append(lines, inboxLine(row))
		}
	}
	return lines
}

// act has one user or the backend do something at random that makes or undoes news.
func (m *inboxModel) act(s site, dice *rand.Rand, user, other string, e Entity) string {
	me := s.User(user)
	switch n := dice.IntN(22); {
	case n < 6:
		owner := m.owners[e]
		if e.Type == "user" {
			owner = e.ID
		}
		if _, err := me.Like(e).Try(); err == nil {
			m.link(modelTie{"like", user, e}, modelRowKey{owner, "like", e}, user)
		}
		return "like"
	case n < 8:
		me.Unlike(e).OK()
		m.unlink("like", user, e)
		return "unlike"
	case n < 13:
		state, _ := me.Follow(User(other)).Try()
		for kind, has := range map[string]bool{"follow": state.HasFollowed, "request": state.HasRequested} {
			if has {
				m.link(modelTie{kind, user, User(other)}, modelRowKey{other, kind, User(other)}, user)
			}
		}
		return "follow"
	case n < 14:
		me.Unfollow(User(other)).OK()
		m.sever(user, other)
		return "unfollow"
	case n < 17:
		for _, row := range me.Page(Requests + "?limit=1").OK().Items {
			if n == 16 {
				me.RemoveFollower(row.UserID).OK()
				m.answer(user, row.UserID, "rejected")
			} else if _, err := me.Accept(row.UserID).Try(); err == nil {
				m.accept(user, row.UserID)
			}
		}
		return "answer"
	case n < 21:
		data := fmt.Sprintf(`{"n":%d}`, m.clock)
		body := map[string]any{"userId": other, "type": "comment", "actorId": user, "entityType": e.Type, "entityId": e.ID, "data": json.RawMessage(data)}
		if n == 20 {
			delete(body, "actorId")
			user = ""
		}
		s.backend.PostNotification(body).OK()
		m.post(other, user, e, data)
		return "post"
	}
	s.backend.Retract(other, "comment", user, e).OK()
	m.unlink("comment "+other, user, e)
	return "retract"
}

// rearrange does something at random whose effect depends on whether earlier news has arrived.
func (m *inboxModel) rearrange(s site, dice *rand.Rand, user, other string, e Entity) string {
	me := s.User(user)
	switch n := dice.IntN(16); {
	case n < 4:
		me.MarkRead([]string{"", me.Notifications("limit=1").OK().Marker}[n%2]).OK()
		m.marks[user] = m.clock
		return "read"
	case n < 6:
		me.Mute(other).OK()
		m.link(modelTie{"mute", user, User(other)}, modelRowKey{}, "")
		return "mute"
	case n < 7:
		me.Block(other).OK()
		m.link(modelTie{"block", user, User(other)}, modelRowKey{}, "")
		m.answer(user, other, "rejected")
		m.answer(other, user, "rejected")
		m.sever(user, other)
		m.sever(other, user)
		return "block"
	case n < 9:
		for _, kind := range []string{"mute", "block"} {
			for _, row := range me.Page("/v1/" + kind + "s").OK().Items {
				me.Do("DELETE", "/v1/"+kind+"s/"+row.UserID, nil).OK()
				m.unlink(kind, user, User(row.UserID))
			}
		}
		return "forgive"
	case n < 10:
		me.RemoveFollower(other).OK()
		m.answer(user, other, "rejected")
		m.sever(other, user)
		return "remove"
	case n < 11:
		s.backend.RemoveEdges(user, "kind=like").OK()
		m.cut(func(tie modelTie) bool { return tie.kind == "like" && tie.user == user })
		return "purge"
	case n < 12:
		s.erase(e)
		m.erase(e)
		s.backend.PutEntity(e, `{"restore": true}`).OK()
		return "delete and restore"
	case n < 13:
		s.erase(User(user))
		m.erase(User(user))
		m.private[user] = dice.IntN(2) == 0
		s.backend.PutUser(user, map[string]any{"restore": true, "isPrivate": m.private[user]}).OK()
		return "delete and restore the user"
	case e.Type != "user":
		s.backend.SetOwner(e, user).OK()
		m.setOwner(e, user)
	}
	return "own"
}

// control has a user or the backend change at random what an inbox shows, or will have as news.
func (m *inboxModel) control(s site, dice *rand.Rand, user, _ string, _ Entity) string {
	me := s.User(user)
	switch n := dice.IntN(10); {
	case n < 5:
		if rows := me.Notifications("").OK().Items; len(rows) > 0 {
			row := rows[dice.IntN(len(rows))]
			stored := m.rows[modelRowKey{user, row.What, row.Entity}]
			map[bool]func(string) Reply[Inbox]{false: me.MarkRowRead, true: me.RemoveRow}[n < 2](row.RowID).OK()
			stored.readTo, stored.removed = m.clock, n < 2
		}
		return "mark or remove a row"
	case n < 7:
		what, mode := rowTypes[dice.IntN(len(rowTypes))], []string{"on", "silent", "off", "off"}[dice.IntN(4)]
		me.SetNotifications(map[string]string{what: mode}).OK()
		m.modes[modelRowKey{user: user, what: what}] = mode
		return "set " + what + " " + mode
	case n < 9:
		for absent := range m.absent {
			s.backend.PutUser(absent, `{"isDeactivated": false, "suspendedUntil": null}`).OK()
			delete(m.absent, absent)
			delete(m.suspended, absent)
			return "come back"
		}
		s.backend.PutUser(user, []string{`{"isDeactivated": true}`, `{"suspendedUntil": "2100-01-01T00:00:00Z"}`}[n%2]).OK()
		m.absent[user] = true
		m.suspended[user] = n%2 == 1
		return "leave"
	}
	askers, wasPrivate := IDs(me.Walk(Requests+"?order=oldest")), me.Me().OK().IsPrivate
	s.backend.SetPrivate(user, false).OK()
	for _, asker := range askers {
		Eventually(m.t, "the acceptance", func() bool { return s.User(asker).Follows(User(user)).OK().HasFollowed })
		m.accept(user, asker)
		m.ring(modelRowKey{user, "follow", User(user)}, asker)
	}
	s.backend.SetPrivate(user, wasPrivate).OK()
	s.awaitQuiet(m.t)
	return "go public for a while"
}
