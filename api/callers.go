package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/access"
	"socialsvc/internal/auth"
	"socialsvc/internal/social"
)

type callerKey struct{}

// authenticate is the JWT and API key middleware. It refuses a bad credential on any route, and
// then a caller that allow objects to.
func (s *server) authenticate(allow func(auth.Caller) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		caller, err := s.Auth.Authenticate(c.Request.Context(), c.Request.Header)
		if err == nil {
			err = allow(caller)
		}
		if err != nil {
			fail(c, err)
			return
		}
		c.Set(callerKey{}, caller)
	}
}

func callerOf(c *gin.Context) auth.Caller { return c.MustGet(callerKey{}).(auth.Caller) }

func viewerOf(c *gin.Context) social.Viewer { return callerOf(c).Viewer() }

func (s *server) allowPublic(caller auth.Caller) error {
	if s.RequireAuth && caller == (auth.Caller{}) {
		return access.ErrTokenMissing
	}
	return nil
}

func allowUser(caller auth.Caller) error {
	switch {
	case caller.IsBackend():
		return social.Errorf(social.InvalidRequest, "this is a user's route; name the user in X-Act-As")
	case caller.User == "":
		return access.ErrTokenMissing
	}
	return nil
}

func allowUserOrBackend(caller auth.Caller) error {
	if caller.IsBackend() {
		return nil
	}
	return allowUser(caller)
}

func allowBackend(caller auth.Caller) error { return access.RequireBackend(caller.Viewer()) }
