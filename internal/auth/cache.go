package auth

import (
	"strings"
	"time"

	"github.com/maypok86/otter/v2"

	"socialsvc/internal/social"
)

const (
	cacheBytes    = 16 << 20
	entryOverhead = 200 // bytes that an entry takes beside its token and user
	maxCacheAge   = time.Hour
)

// proof is what a verified token established, and what that rests on.
type proof struct {
	user   social.ID
	until  time.Time
	signer *key
}

// tokenCache spares a token's later requests the parsing and the signature. It holds only tokens
// that verified, so a stranger cannot fill it.
type tokenCache struct {
	proofs *otter.Cache[string, proof]
}

func newTokenCache() tokenCache {
	return tokenCache{otter.Must(&otter.Options[string, proof]{
		MaximumWeight: cacheBytes,
		Weigher: func(text string, p proof) uint32 {
			return uint32(len(text) + len(p.user) + entryOverhead)
		},
		// This only frees room. Whether an entry still holds is decided in find, by the wall clock.
		ExpiryCalculator: otter.ExpiryWritingFunc(func(entry otter.Entry[string, proof]) time.Duration {
			return min(time.Until(entry.Value.until), maxCacheAge)
		}),
	})}
}

// find returns a token's proof if it was verified, has not expired, and its key is still in use.
func (c tokenCache) find(text string, now time.Time) (proof, bool) {
	p, ok := c.proofs.GetIfPresent(text)
	if !ok || !now.Before(p.until) || p.signer.retired.Load() {
		return proof{}, false
	}
	return p, true
}

func (c tokenCache) add(text string, p proof) {
	c.proofs.Set(strings.Clone(text), p) // a copy, so that the rest of the header is not kept
}
