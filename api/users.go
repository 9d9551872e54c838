package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/access"
	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

type profileReply struct {
	UserID          social.ID        `json:"userId"`
	Name            string           `json:"name,omitempty"`
	AvatarURL       string           `json:"avatarUrl,omitempty"`
	IsPrivate       bool             `json:"isPrivate,omitempty"`
	IsDeactivated   bool             `json:"isDeactivated,omitempty"`
	SuspendedUntil  string           `json:"suspendedUntil,omitempty"`
	FollowerCount   int64            `json:"followerCount"`
	FollowingCount  int64            `json:"followingCount"`
	FollowingByType map[string]int64 `json:"followingByType"`
	LikesReceived   int64            `json:"likesReceived"`
	RequestCount    int64            `json:"requestCount,omitempty"`
	HasFollowed     bool             `json:"hasFollowed"`
	FollowsYou      bool             `json:"followsYou"`
	HasRequested    bool             `json:"hasRequested,omitempty"`
	RequestedYou    bool             `json:"requestedYou,omitempty"`
	HasBlocked      bool             `json:"hasBlocked"`
	HasMuted        bool             `json:"hasMuted,omitempty"`
	IsCloseFriend   bool             `json:"isCloseFriend,omitempty"`
	Version         social.Stamp     `json:"version"`
}

func renderProfile(p account.Profile) profileReply {
	reply := profileReply{
		UserID: p.ID, Name: p.Name, AvatarURL: p.AvatarURL, IsPrivate: p.Private, IsDeactivated: p.Deactivated, Version: p.Version,
		FollowerCount: p.Followers, FollowingCount: p.Following, FollowingByType: p.FollowingByType, LikesReceived: p.LikesReceived,
		RequestCount: p.Requests, HasFollowed: p.HasFollowed, FollowsYou: p.FollowsYou,
		HasRequested: p.HasRequested, RequestedYou: p.RequestedYou, HasBlocked: p.HasBlocked, HasMuted: p.HasMuted, IsCloseFriend: p.IsCloseFriend,
	}
	if p.SuspendedUntil != 0 {
		reply.SuspendedUntil = p.SuspendedUntil.String()
	}
	return reply
}

func (s *server) getUser(c *gin.Context) (any, error) {
	user, err := s.pathUser(c)
	if err != nil {
		return nil, err
	}
	p, err := s.Accounts.Profile(c.Request.Context(), viewerOf(c), user.ID)
	return renderProfile(p), err
}

func (s *server) getMe(c *gin.Context) (any, error) {
	me := viewerOf(c)
	p, err := s.Accounts.Profile(c.Request.Context(), me, me.User)
	return renderProfile(p), access.AsCaller(me.User, err)
}

func (s *server) putUser(c *gin.Context) (any, error) {
	user, err := s.pathUser(c)
	if err != nil {
		return nil, err
	}
	var body struct {
		Name           field[string] `json:"name"`
		AvatarURL      field[string] `json:"avatarUrl"`
		IsPrivate      field[bool]   `json:"isPrivate"`
		IsDeactivated  field[bool]   `json:"isDeactivated"`
		SuspendedUntil field[string] `json:"suspendedUntil"`
		Restore        bool          `json:"restore"`
	}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	update := account.UserUpdate{
		Name: body.Name.value, AvatarURL: body.AvatarURL.value, Private: body.IsPrivate.value, Deactivated: body.IsDeactivated.value, Restore: body.Restore,
	}
	update.SuspendedUntil, err = parseTime(body.SuspendedUntil, func(text string) (social.Stamp, error) { return social.ParseStamp("suspendedUntil", text) })
	if err == nil {
		_, err = s.Accounts.PutUser(c.Request.Context(), user.ID, update)
	}
	if err != nil {
		return nil, err
	}
	p, err := s.Accounts.Profile(c.Request.Context(), viewerOf(c), user.ID)
	return renderProfile(p), store.AfterWrite(err)
}
