package notify

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

var (
	addPost    = postsModule.Writer("add")
	removePost = postsModule.Writer("remove")

	typePattern = regexp.MustCompile(`^[a-z0-9_.-]{1,32}$`)
)

// Post is one of the app's own notifications.
type Post struct {
	User, Actor social.ID
	Type        string
	Entity      social.Entity
}

func (p Post) key() string { return p.Type + " " + p.Entity.Ref() }

func (p Post) check() error {
	switch {
	case !typePattern.MatchString(p.Type):
		return social.Errorf(social.InvalidRequest, "type is 1 to 32 of a-z, 0-9, _, . and -, not %.40q", p.Type)
	case slices.Contains([]string{typeLike, typeFollow, typeRequest, typeAccepted}, p.Type):
		return social.Errorf(social.InvalidRequest, "the type %q is one of the service's own; choose another", p.Type)
	}
	return nil
}

// Post puts an actor in a row at once, and reports whether that changed anything. It does not for an actor
// who is there already, is the user, or is blocked or muted by the user.
func (s *Service) Post(p Post, idempotencyKey string) (changed bool, err error) {
	var token string
	if idempotencyKey != "" {
		sum := sha256.Sum256([]byte(strings.Join([]string{"notification", string(p.User), p.key(), string(p.Actor), idempotencyKey}, "\t")))
		token = base64.RawStdEncoding.EncodeToString(sum[:18])
	}
	changed, err = s.change(addPost, p, runner.Number(s.edges.PartitionOf(p.Entity).Index), runner.Flag(s.options.Events), token)
	if code, ref, refused := strings.Cut(string(social.CodeOf(err)), " "); refused {
		e, err := s.edges.Types.ParseRef(ref)
		if err != nil {
			return false, err
		}
		return false, s.refusal(e, social.Code(code))
	}
	return changed, err
}

// Retract takes an actor out of a row, and reports whether it was there.
func (s *Service) Retract(p Post) (changed bool, err error) { return s.change(removePost, p) }

func (s *Service) change(function *runner.Function, p Post, more ...string) (bool, error) {
	if err := p.check(); err != nil {
		return false, err
	}
	args := append([]string{string(p.User), p.key(), string(p.Actor), runner.Number(s.edges.PartitionOfUser(p.Actor).Index)}, more...)
	reply, err := s.edges.Run(runner.Call{Partition: s.edges.PartitionOfUser(p.User), Function: function, Args: args, Cost: 5})
	return err == nil && reply.Int(0) == 1, err
}

// refusal puts a script's social.Deleted or social.NotFound into words.
func (s *Service) refusal(e social.Entity, code social.Code) error {
	if code == social.Deleted {
		return s.edges.Require(e, edge.Deleted)
	}
	return s.edges.Require(e, edge.Unknown)
}
