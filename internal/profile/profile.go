// Package profile reads a user with its counts, as one viewer may see it.
package profile

import (
	"embed"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/pages"
	"socialsvc/internal/registry"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

//go:embed *.lua
var files embed.FS

var readProfile = runner.NewModule(files, "profile.lua",
	runner.Keys{"home": edge.HomeKey, "mirror": edge.MirrorKey, "received": like.ReceivedKey}, registry.CardsModule).Reader("read")

// Profile is a user as one viewer sees it, all at one version. Its counts are public even if it is
// private. Only the user and the backend are told of a suspension, and only the user of its requests.
type Profile struct {
	pages.User
	Version      social.Stamp
	RequestedYou bool

	Followers, Following int64
	FollowingByType      map[string]int64 // of the types whose lists the settings do not keep from the viewer
	LikesReceived        int64            // on what it owns, itself included
	Requests             int64
}

// Service reads profiles.
type Service struct{ edges *edge.Repository }

// New returns a Service.
func New(edges *edge.Repository) *Service { return &Service{edges} }

// Read returns a user's profile.
func (s *Service) Read(viewer social.Viewer, id social.ID) (Profile, error) {
	user, args := s.edges.Types.User(id), []string{string(id), string(viewer.User)}
	for _, t := range s.edges.Types {
		args = append(args, t.Code)
	}
	reply, err := s.edges.Run(runner.Call{Partition: s.edges.PartitionOf(user), Function: readProfile, Args: args})
	if err != nil {
		return Profile{}, err
	}

	p := Profile{
		User: pages.User{
			ID: id, User: registry.UserAt(reply.List(0), 0),
			HasFollowed: reply.Bool(5), HasRequested: reply.Bool(6), HasBlocked: reply.Bool(7), HasMuted: reply.Bool(8), FollowsYou: reply.Bool(9),
		},
		Version: social.Stamp(reply.Int(1)), Followers: reply.Int(2), LikesReceived: reply.Int(3), RequestedYou: reply.Bool(10),
		FollowingByType: map[string]int64{},
	}
	seesAll := access.RequireSelf(viewer, id) == nil
	if !seesAll || time.UnixMicro(int64(p.SuspendedUntil)).Before(time.Now()) {
		p.SuspendedUntil = 0
	}
	if viewer.User == id {
		p.Requests = reply.Int(4)
	}
	for i, t := range s.edges.Types {
		if t.IsUser() {
			p.Following = reply.Int(11 + i)
		}
		if seesAll || s.edges.Kind(follow.Follow).MirrorReaders(t) == edge.Insiders {
			p.FollowingByType[t.Name] = reply.Int(11 + i)
		}
	}
	return p, s.edges.Require(user, p.Status)
}
