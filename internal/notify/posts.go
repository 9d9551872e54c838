package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// maxDataBytes bounds a Post's Data, without the spaces between its parts.
	maxDataBytes = 1024
	// noEntity starts the random name that a row has in place of an entity. No TYPE:ID does.
	noEntity = "#"
)

var typePattern = regexp.MustCompile(`^[a-z0-9_.-]{1,32}$`)

func checkType(name string) error {
	if !typePattern.MatchString(name) {
		return social.Errorf(social.InvalidRequest, "a notification's type is 1 to 32 of a-z, 0-9, _, . and -, not %.40q", name)
	}
	return nil
}

// Post is one of the app's own notifications. It has no edge, so its row holds its actors.
type Post struct {
	User, Actor social.ID // With no actor it is a notice from the app itself.
	Type        string
	Entity      social.Entity   // With none it gets a row of its own.
	Data        json.RawMessage // an object, or nil
	// IsInvitation has it shown to a user who is outside the entity's audience.
	IsInvitation bool
}

// Posted is what became of a Post.
type Posted struct {
	Changed bool
	RowID   string // only if it has a row of its own
}

// encode gives the reply as it is kept for a repeat.
func (p Posted) encode() string { return cmp.Or(store.Flag(p.Changed), "0") + "\t" + p.RowID }

func parsePosted(stored string) (p Posted) {
	fields := social.Fields(stored)
	p.Changed = fields.Bool()
	p.RowID = fields.Text()
	return p
}

// ref returns the entity as TYPE:ID, or "" if there is none.
func (p Post) ref() string {
	if p.Entity.ID == "" {
		return ""
	}
	return p.Entity.Ref()
}

func (p Post) row() rowID { return rowID{p.User, p.Type + " " + p.ref()} }

func (p Post) check() error {
	if isReserved(p.Type) {
		return social.Errorf(social.InvalidRequest, "the type %q is one of the service's own; choose another", p.Type)
	}
	return checkType(p.Type)
}

// compactData returns the data with no tab or line break in it, as a row stores it.
func (p Post) compactData() (json.RawMessage, error) {
	var data bytes.Buffer
	switch {
	case p.Data == nil || string(p.Data) == "null":
	case json.Compact(&data, p.Data) != nil || p.Data[0] != '{':
		return nil, social.Errorf(social.InvalidRequest, "data is a JSON object, not %.40s", p.Data)
	case data.Len() > maxDataBytes:
		return nil, social.Errorf(social.InvalidRequest, "data is at most %d bytes, and this has %d", maxDataBytes, data.Len())
	}
	return data.Bytes(), nil
}

// Post puts an actor in a row at once. That changes nothing if the user has turned the type off or may not be told of the
// entity, or for an actor who is there already, is the user, or is silenced: muted, in a block with the user, suspended
// or deactivated.
func (s *Service) Post(ctx context.Context, post Post, idempotencyKey string) (result Posted, err error) {
	if err := post.check(); err != nil {
		return Posted{}, err
	}
	if post.Data, err = post.compactData(); err != nil {
		return Posted{}, err
	}
	var token string
	id := post.row()
	if idempotencyKey != "" {
		token = social.IdempotencyToken("notification", string(post.User), id.key, string(post.Actor), idempotencyKey)
	}
	if post.Entity.ID == "" {
		id.key += noEntity + rand.Text()
	}
	err = s.store.Retry(string(post.User), func() (err error) {
		result, err = s.tryPost(ctx, post, id, token)
		return err
	})
	return result, err
}

// postReads is what decides a Post.
type postReads struct {
	user, actor                  store.Record
	localActor                   store.Record // the actor's record or its copy, in the inbox's partition
	subject                      subject
	stored, settings, firstReply store.Field
	replyExpiry                  store.Score
	silence                      silence
	inbox                        inboxWrite
}

func (s *Service) readPost(ctx context.Context, post Post, id rowID, token string) (*postReads, error) {
	// Only an entity is judged for the user, so a closed partition still takes a notice that has none.
	sc := s.screens.Open(ctx, social.Viewer{User: post.User})
	reads := sc.Reads
	reads.ForViewer = post.Entity.ID != ""
	p := s.store.PartitionOfUser(post.User)
	read := &postReads{
		subject:     readSubject(sc, post.Entity),
		user:        reads.Record(p, s.store.Types.User(post.User)),
		stored:      reads.Field(p, store.Notifications, id.field()),
		settings:    reads.Field(p, store.NotificationSettings, string(post.User)),
		silence:     s.readSilence(reads, post.User, post.Actor),
		firstReply:  reads.Field(p, store.Replies, token),
		replyExpiry: reads.Score(p, p.Key(store.ReplyExpiries), token),
	}
	read.inbox.read(reads, p, post.User)
	if post.Actor != "" {
		read.actor = s.store.ReadRecord(reads, s.store.Types.User(post.Actor))
		read.localActor = reads.Record(p, s.store.Types.User(post.Actor))
	}
	if err := sc.Fetch(); err != nil {
		return read, err
	}
	read.subject.readOwner(sc)
	return read, sc.Fetch()
}

// requireNamed refuses a post whose user, actor or entity is not there.
func (s *Service) requireNamed(post Post, read *postReads) error {
	require := func(e social.Entity, record social.Record) error {
		if e.ID == "" {
			return nil
		}
		return s.screens.Require(e, record.Status)
	}
	user, actor := s.store.Types.User(post.User), s.store.Types.User(post.Actor)
	actorRecord := read.actor.Val()
	if local := read.localActor.Val(); local.IsDeleted() { // Their deletion has begun between the two reads.
		actorRecord = local
	}
	return cmp.Or(require(user, read.user.Val()), require(actor, actorRecord), require(post.Entity, read.subject.record()))
}

func (s *Service) tryPost(ctx context.Context, post Post, id rowID, token string) (result Posted, _ error) {
	p := s.store.PartitionOfUser(post.User)
	u := &store.Update{Partition: p}
	now := social.StampOf(time.Now())
	read, err := s.readPost(ctx, post, id, token)
	if read.firstReply.Exists() && read.replyExpiry.Stamp() > now { // A repeat needs only the user's partition.
		// The first attempt may have reached no replica, and an update that writes nothing still waits for them.
		u.IfUnchanged(read.firstReply)
		return parsePosted(read.firstReply.Val()), store.AfterWrite(s.store.Write(ctx, u.Call()))
	}
	if err != nil {
		return Posted{}, err
	}
	if err := s.requireNamed(post, read); err != nil {
		return Posted{}, err
	}

	row := parseRow(read.stored.Val())
	mode := ParseSettings(read.settings.Val()).modeOf(post.Type)
	actor, entity := read.actor.Val(), read.subject.record()
	author := row.author()
	isNews := false
	if mode != Off && post.Actor != post.User && !read.silence.exists() && !access.IsAbsent(actor) && read.subject.admits(post.IsInvitation) {
		result.Changed, isNews = row.post(post, actor.RestoredAt, entity.RestoredAt)
		u.After = max(actor.RestoredAt, entity.RestoredAt)
	}
	u.IfUnchanged(read.user, read.stored)
	if post.Actor != "" { // So nothing of theirs is stored after their erasure.
		u.IfUnchanged(read.localActor)
	}
	changeAuthor(u, id, author, row.author())
	if isNews {
		read.inbox.write(u, id, row, !read.stored.Exists())
		if err := s.trim(ctx, u, map[social.ID]*inboxWrite{post.User: &read.inbox}); err != nil {
			return Posted{}, err
		}
	} else if result.Changed {
		u.Write("HSET", p.Key(store.Notifications), id.field(), row.encode(u.NewStamp()))
	}
	if isNews && s.options.Events && mode == On {
		s.logPushes(ctx, []push{{update: u, row: id, ref: post.ref(), parent: entity.Parent, actor: post.Actor, data: post.Data}})
	}
	if result.Changed && post.Entity.ID == "" {
		result.RowID = id.publicID()
	}
	if token != "" {
		u.IfUnchanged(read.replyExpiry)
		u.Write("HSET", p.Key(store.Replies), token, result.encode())
		u.Write("ZADD", p.Key(store.ReplyExpiries), store.Number(now.Add(time.Hour)), token)
	}
	// Even with no write, the call makes sure that awaited replicas hold what the answer rests on.
	return result, s.store.Write(ctx, u.Call())
}

// Retract takes an actor, or the notice with none, out of a row, and reports whether they were shown there.
// Their line stays, so that posting it again makes no news.
func (s *Service) Retract(ctx context.Context, post Post) (changed bool, err error) {
	if err := post.check(); err != nil {
		return false, err
	}
	err = s.store.Retry(string(post.User), func() (err error) {
		changed, err = s.tryRetract(ctx, post)
		return err
	})
	return changed, err
}

func (s *Service) tryRetract(ctx context.Context, post Post) (changed bool, _ error) {
	var reads store.Reads
	p := s.store.PartitionOfUser(post.User)
	field := post.row().field()
	stored := reads.Field(p, store.Notifications, field)
	record := s.store.ReadRecord(&reads, s.store.Types.User(post.Actor))
	readErr := s.store.Read(ctx, &reads)
	if stored.Err() != nil {
		return false, readErr
	}

	u := store.Update{Partition: p}
	u.IfUnchanged(stored)
	row := parseRow(stored.Val())
	if i := slices.IndexFunc(row.lines, func(l line) bool { return l.actor == post.Actor && l.posted != 0 }); i >= 0 {
		if readErr != nil { // The actor's record is needed only if they are in the row.
			return false, readErr
		}
		actor := record.Val()
		changed = post.Actor == "" || s.screens.Exists(actor.Status) && row.lines[i].storedAt() >= actor.RestoredAt
		author := row.author()
		row.lines[i].posted = 0
		row.lines[i].data = ""
		changeAuthor(&u, post.row(), author, row.author())
		u.Write("HSET", p.Key(store.Notifications), field, row.encode(""))
	}
	return changed, s.store.Write(ctx, u.Call())
}
