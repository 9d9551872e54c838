package runner

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

func unavailable(cause error) error {
	return &social.Error{Code: social.Unavailable, Detail: "the store is unavailable, and nothing was written", Cause: cause}
}

func outcomeUnknown(cause error) error {
	return &social.Error{Code: social.OutcomeUnknown, Detail: "the store did not answer, and the write may have happened", Cause: cause}
}

// turnedAway reports whether a failure must have come before any write.
func turnedAway(err error) bool {
	return store.NotSent(err) || redirected(err) || hasPrefix(err,
		"EXECABORT", "NOPERM", "CROSSSLOT", "NOSCRIPT", "OOM", "READONLY", "LOADING", "CLUSTERDOWN", "MASTERDOWN", "MISCONF", "NOREPLICAS", "BUSY")
}

// redirected reports whether a cluster turned a call away because its slot is elsewhere or moving.
func redirected(err error) bool { return hasPrefix(err, "MOVED", "ASK", "TRYAGAIN") }

func hasPrefix(err error, prefixes ...string) bool {
	return err != nil && slices.ContainsFunc(prefixes, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
}

func timedOut(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

// AfterWrite rewords the failure of a read that follows a write, since social.Unavailable would
// tell the caller that nothing was written.
func AfterWrite(err error) error {
	if social.CodeOf(err) == social.Unavailable {
		return outcomeUnknown(err)
	}
	return err
}

// errLost is a script's finding that its partition has lost data. It wrote nothing.
var errLost = errors.New("the partition has lost data")

// failureOf reads a call's reply that is not a list: "!" and an error, or else the code of a refusal.
func (e *eval) failureOf(text string) error {
	message, failed := strings.CutPrefix(text, "!")
	switch {
	case text == "lost":
		return errLost
	case !failed:
		return social.Errorf(social.Code(text), "the store refused the call: %s", text)
	case passingFailure.MatchString(message):
		return unavailable(errors.New(e.program.locate(message)))
	}
	return fmt.Errorf("a script failed in %s: %s", e.function.name, e.program.locate(message))
}

// passingFailure matches what a command in a script meets when Redis cannot take writes for now.
var passingFailure = regexp.MustCompile(`^(\S*:\d+: )?(ERR )?-?(OOM|READONLY|MISCONF|NOREPLICAS) `)

// IsFailure reports whether an error is a failure of the store, not a refusal by a rule.
func IsFailure(err error) bool {
	code := social.CodeOf(err)
	return code == social.Unavailable || code == social.OutcomeUnknown || code == social.Internal
}
