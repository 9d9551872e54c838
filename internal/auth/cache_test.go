package auth

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

func TestACachedTokenExpiresWithTheLeeway(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	expires := time.Now().Add(time.Minute).Truncate(time.Second)
	text := mintHS256(jwt.MapClaims{"exp": expires.Unix()})
	wantUser(t, a, text, "alice")

	a.tokens.now = func() time.Time { return expires.Add(leeway - time.Millisecond) }
	if p, _ := a.tokens.cache.find(text, a.tokens.now()); p.user != "alice" {
		t.Error("the token is not served from the cache")
	}
	a.tokens.now = func() time.Time { return expires.Add(leeway) }
	wantRefusal(t, a, text, social.TokenExpired, "expired")
}

func TestTheCacheIsRoomyAndBounded(t *testing.T) {
	cache := newTokenCache()
	padding := strings.Repeat("x", 1000)
	fill := func(from, to int) {
		for i := from; i < to; i++ {
			cache.add(fmt.Sprint(i, padding), proof{user: "alice", until: time.Now().Add(time.Hour)})
		}
		cache.proofs.CleanUp()
	}
	before := heapBytes()
	fill(0, 12_000)
	if held := cache.proofs.EstimatedSize(); held != 12_000 {
		t.Errorf("the cache kept %d of 12,000 tokens of 1 KB", held)
	}
	fill(12_000, 50_000)
	if grown := heapBytes() - before; grown > cacheBytes*5/4 {
		t.Errorf("50,000 tokens take %d bytes", grown)
	}
	runtime.KeepAlive(cache)
}

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func BenchmarkAuthenticate(b *testing.B) {
	private := rsaKey(2048)
	config := newProvider(b, jwk("1", private)).config()
	config.Secrets, config.APIKeys = []string{testSecret}, []string{testAPIKey}
	a := start(b, config)
	users := make([]http.Header, 10_000)
	for i := range users {
		users[i] = bearer(mintHS256(jwt.MapClaims{"sub": i}))
	}
	long := mint("RS256", private, "1", jwt.MapClaims{"pad": strings.Repeat("x", 400)})

	run := func(name string, requests ...http.Header) {
		b.Run(name, func(b *testing.B) {
			for _, header := range requests {
				must(a.Authenticate(b.Context(), header))
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must(a.Authenticate(b.Context(), requests[i%len(requests)]))
			}
		})
	}
	run("HS256 of 10,000 users", users...)
	run("RS256 of 1 KB", bearer(long))
	run("API key", headers("X-API-Key", testAPIKey, "X-Act-As", "bob"))
	for name, text := range map[string]string{"HS256 uncached": mintHS256(nil), "RS256 uncached": long} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(a.tokens.verify(b.Context(), text))
			}
		})
	}
}
