package api

import (
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/social"
)

var statuses = map[social.Code]int{
	social.InvalidRequest:      http.StatusBadRequest,
	social.InvalidID:           http.StatusBadRequest,
	social.UnknownEntityType:   http.StatusBadRequest,
	social.InvalidCursor:       http.StatusBadRequest,
	social.UnknownReaction:     http.StatusBadRequest,
	social.TokenMissing:        http.StatusUnauthorized,
	social.TokenInvalid:        http.StatusUnauthorized,
	social.TokenExpired:        http.StatusUnauthorized,
	social.APIKeyInvalid:       http.StatusUnauthorized,
	social.Forbidden:           http.StatusForbidden,
	social.Blocked:             http.StatusForbidden,
	social.Private:             http.StatusForbidden,
	social.AccountDeactivated:  http.StatusForbidden,
	social.AccountSuspended:    http.StatusForbidden,
	social.CallerNotRegistered: http.StatusForbidden,
	social.NotFound:            http.StatusNotFound,
	social.MethodNotAllowed:    http.StatusMethodNotAllowed,
	social.FollowingLimit:      http.StatusConflict,
	social.DeletionRunning:     http.StatusConflict,
	social.Deleted:             http.StatusGone,
	social.AccountDeleted:      http.StatusGone,
	social.CursorExpired:       http.StatusGone,
	social.TooLarge:            http.StatusRequestEntityTooLarge,
	social.SelfFollow:          http.StatusUnprocessableEntity,
	social.SelfBlock:           http.StatusUnprocessableEntity,
	social.SelfMute:            http.StatusUnprocessableEntity,
	social.SelfCloseFriend:     http.StatusUnprocessableEntity,
	social.CloseFriendsLimit:   http.StatusUnprocessableEntity,
	social.TooDeep:             http.StatusUnprocessableEntity,
	social.DislikesOff:         http.StatusUnprocessableEntity,
	social.RateLimited:         http.StatusTooManyRequests,
	social.Internal:            http.StatusInternalServerError,
	social.Unavailable:         http.StatusServiceUnavailable,
	social.OutcomeUnknown:      http.StatusServiceUnavailable,
}

// problem is an error as RFC 9457 lays it out.
type problem struct {
	Type   string      `json:"type"`
	Title  string      `json:"title"`
	Status int         `json:"status"`
	Code   social.Code `json:"code"`
	Detail string      `json:"detail"`
}

// problemOf describes an error. One that is not meant for callers is masked.
func problemOf(err error) problem {
	known, ok := errors.AsType[*social.Error](err)
	if !ok || statuses[known.Code] == 0 {
		known = &social.Error{Code: social.Internal, Detail: "the service failed; its log has the cause"}
	}
	status := statuses[known.Code]
	return problem{"about:blank", http.StatusText(status), status, known.Code, known.Detail}
}

// fail answers with err, and observe logs it if it is on our side.
func fail(c *gin.Context, err error) {
	p := problemOf(err)
	switch p.Status {
	case http.StatusUnauthorized:
		c.Header("WWW-Authenticate", challenge(p.Code))
	case http.StatusTooManyRequests:
		noteLimit(c, err)
	case http.StatusServiceUnavailable:
		c.Header("Retry-After", "1")
	}
	_ = c.Error(err)
	c.Header("Cache-Control", "no-store") // Browsers would otherwise keep a 410 for good.
	c.Abort()
	c.Status(p.Status)
	render(c, "application/problem+json", p)
}

// challenge tells a client that follows RFC 6750 whether it needs another token.
func challenge(code social.Code) string {
	if code == social.TokenInvalid || code == social.TokenExpired {
		return `Bearer error="invalid_token"`
	}
	return "Bearer"
}

// recoverPanic stands in for Gin's own recovery, which can log a request's headers.
func recoverPanic(c *gin.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			fail(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	c.Next()
}
