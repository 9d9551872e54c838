package social

import (
	"errors"
	"fmt"
)

// Code is the stable name of a failure, which callers may switch on.
type Code string

// The codes that callers see.
const (
	InvalidRequest      Code = "invalid_request"
	InvalidID           Code = "invalid_id"
	UnknownEntityType   Code = "unknown_entity_type"
	InvalidCursor       Code = "invalid_cursor"
	UnknownReaction     Code = "unknown_reaction"
	TokenMissing        Code = "token_missing"
	TokenInvalid        Code = "token_invalid"
	TokenExpired        Code = "token_expired"
	APIKeyInvalid       Code = "api_key_invalid"
	Forbidden           Code = "forbidden"
	Blocked             Code = "blocked"
	Private             Code = "private"
	AccountDeactivated  Code = "account_deactivated"
	AccountSuspended    Code = "account_suspended"
	CallerNotRegistered Code = "caller_not_registered"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	FollowingLimit      Code = "following_limit"
	DeletionRunning     Code = "deletion_running"
	Deleted             Code = "deleted"
	AccountDeleted      Code = "account_deleted"
	CursorExpired       Code = "cursor_expired"
	TooLarge            Code = "too_large"
	SelfFollow          Code = "self_follow"
	SelfBlock           Code = "self_block"
	SelfMute            Code = "self_mute"
	SelfCloseFriend     Code = "self_close_friend"
	CloseFriendsLimit   Code = "close_friends_limit"
	TooDeep             Code = "too_deep"
	DislikesOff         Code = "dislikes_off"
	RateLimited         Code = "rate_limited"
	Internal            Code = "internal"
	Unavailable         Code = "unavailable"     // nothing was written
	OutcomeUnknown      Code = "outcome_unknown" // the write may have happened
)

// Error is a failure that a caller may be shown. Its cause is for the log only.
type Error struct {
	Code   Code
	Detail string
	Cause  error
}

// Errorf makes an Error whose detail names the cause in the caller's terms.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Detail
	}
	return e.Detail + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns an error's code: Internal if it has none, and "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// IsFailure reports whether an error is a failure of the store or the service, not a refusal by a rule.
func IsFailure(err error) bool {
	code := CodeOf(err)
	return code == Unavailable || code == OutcomeUnknown || code == Internal
}
