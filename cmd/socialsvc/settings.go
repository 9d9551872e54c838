package main

import (
	"errors"
	"fmt"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Each setting is declared once, here. Its flag, its variable and its help text come from the field.

type storeSettings struct {
	DataDir        string     `default:"data" help:"Folder of the embedded store, and of the secret and API key generated for it."`
	RedisURL       string     `name:"redis-url" placeholder:"URL" help:"Use this Redis or Valkey in place of the embedded store."`
	RedisMode      store.Mode `default:"standalone" enum:"standalone,sentinel,cluster" help:"How that Redis is deployed: ${enum}."`
	RedisCA        string     `name:"redis-ca" placeholder:"FILE" help:"PEM certificates to trust for a rediss:// URL, in place of the system's."`
	KeyPrefix      string     `placeholder:"TEXT" help:"Start every key with this, to share a Redis."`
	Partitions     int        `placeholder:"N" help:"Partitions, fixed when the store is first used: 64 on a cluster, else 1."`
	WaitReplicas   *int       `placeholder:"N" help:"Writes wait for every replica that is keeping up. N also requires that many; 0 does not wait."`
	EntityTypes    string     `placeholder:"NAME=CODE,..." help:"Entity types to add. A new store that is given none has post=1,comment=2,user=3,question=4."`
	EventRetention int        `placeholder:"N" help:"Events that serve keeps in each partition, at least: 1000000; 100000 on a cluster; 10000 embedded."`

	// Commands set these. See store.Config.
	offeredTypes social.Types
	dryRun       bool
	mustExist    bool
}

type jwtSettings struct {
	JWTSecret        repeated `name:"jwt-secret" placeholder:"TEXT" help:"Secret of HS256, HS384 or HS512 tokens, of at least 32 bytes. Repeat it to rotate; the first signs."`
	JWTSecretBase64  string   `name:"jwt-secret-base64" env:"SOCIALSVC_JWT_SECRET_BASE64" placeholder:"BASE64" help:"Such a secret, in base64."`
	JWTPublicKey     string   `name:"jwt-public-key" placeholder:"FILE" help:"PEM file of RSA, ECDSA or Ed25519 public keys or certificates."`
	JWKSURL          string   `name:"jwks-url" placeholder:"URL" help:"Address of a JWKS. It needs --jwt-issuer."`
	JWTIssuer        repeated `name:"jwt-issuer" placeholder:"TEXT" help:"The issuer that tokens must have. Repeat it to accept several."`
	JWTAudience      repeated `name:"jwt-audience" placeholder:"TEXT" help:"The audience that tokens must have; without it, they must have none. Repeat it to accept several."`
	JWTUserClaim     string   `name:"jwt-user-claim" default:"sub" help:"The claim with the user's id; user.id reads a nested one."`
	JWTAudienceClaim string   `name:"jwt-audience-claim" default:"aud" help:"The claim with the audience."`
}

type listenSetting struct {
	Listen string `default:"127.0.0.1:8080" help:"Address and port of the service. $PORT in it stands for that variable."`
}

type apiSettings struct {
	APIKey             []string      `name:"api-key" placeholder:"KEY" help:"The backend's key, of at least 16 bytes. Give several to rotate."`
	MetricsKey         []string      `placeholder:"KEY" help:"A key that opens /metrics and nothing else, of at least 16 bytes. Give several to rotate."`
	RequireAuth        bool          `help:"Refuse visitors."`
	RegisteredOnly     bool          `help:"Treat a user or entity that the backend has not PUT as not found."`
	PublicFollows      []string      `default:"user" help:"Types whose follow lists are public."`
	PublicLeaderboards []string      `placeholder:"TYPE" help:"Types whose leaderboards are public. A leaderboard reveals ids. Use --registered-only with it, or a user can put any text there by liking an invented id."`
	PrivateLikers      []string      `placeholder:"TYPE" help:"Types whose likers only their owner and the backend see."`
	Reactions          []string      `default:"love,laugh,wow,sad,angry" help:"Reactions that a like may carry: up to 20, of up to 64 bytes."`
	Dislikes           []string      `placeholder:"TYPE" help:"Types that can be disliked."`
	NoNotifications    bool          `help:"Make no notifications; their routes are then not found."`
	NotificationEvents bool          `help:"Log notification.created for news that the app may want to push."`
	CORSOrigins        []string      `name:"cors-origins" default:"*" help:"Origins whose pages may call the API."`
	RateLimit          int           `default:"600" help:"Writes a minute for one user on one instance; 0 is no limit."`
	DailyLimit         int           `default:"10000" help:"New edges of any kind in a day, for one user on one instance; 0 is no limit. Blocks have as many to themselves."`
	DailyFollowLimit   int           `default:"1000" help:"New follows of users and requests in a day, for one user on one instance; 0 is no limit."`
	MaxFollowing       int64         `default:"10000" help:"Users that one user can follow; 0 is no limit."`
	MaxWatchers        int           `default:"20000" help:"Connections to /v1/live and /v1/socket on one instance; 0 turns live connections off."`
	MaxWatchMB         int64         `name:"max-watch-mb" default:"256" help:"Megabytes of memory for all that the connections of one instance watch. Past it, a new watch is refused."`
	AccessLog          bool          `help:"Log each request, without its query or headers."`
	HTTPTimeout        time.Duration `name:"http-timeout" default:"30s" help:"Time allowed to read a request, and to answer it."`
	ShutdownDelay      time.Duration `placeholder:"DURATION" help:"After SIGTERM, fail /readyz and go on serving for this long, such as 10s."`
	EventMaxAge        time.Duration `default:"720h" help:"Remove events that are older than this; 0 keeps them as long as there is room."`
	WebhookURL         string        `name:"webhook-url" placeholder:"URL" help:"Deliver events to this address."`
	WebhookSecret      repeated      `placeholder:"SECRET" help:"Secret that signs webhooks: whsec_ and the base64 of at least 24 bytes. Repeat it to rotate; each signs."`
}

func (s storeSettings) embedded() bool { return s.RedisURL == "" }

func (s storeSettings) leastReplicas() int {
	if s.WaitReplicas == nil {
		return 0
	}
	return *s.WaitReplicas
}

func (s storeSettings) retention() int {
	switch {
	case s.EventRetention > 0:
		return s.EventRetention
	case s.embedded():
		return 10_000
	case s.RedisMode == store.Cluster:
		return 100_000
	}
	return 1_000_000
}

func (s storeSettings) check() error {
	if s.embedded() && (s.RedisMode != store.Standalone || s.leastReplicas() != 0 || s.RedisCA != "") {
		return errors.New("--redis-mode, --redis-ca and --wait-replicas need --redis-url")
	}
	return errors.Join(
		atLeast(0, "--partitions", s.Partitions), atLeast(0, "--wait-replicas", s.leastReplicas()),
		atLeast(0, "--event-retention", s.EventRetention))
}

func (s apiSettings) check() error {
	return errors.Join(
		atLeast(0, "--rate-limit", s.RateLimit), atLeast(0, "--max-following", s.MaxFollowing),
		atLeast(0, "--daily-limit", s.DailyLimit), atLeast(0, "--daily-follow-limit", s.DailyFollowLimit),
		atLeast(0, "--event-max-age", s.EventMaxAge), atLeast(0, "--shutdown-delay", s.ShutdownDelay),
		atLeast(0, "--max-watchers", s.MaxWatchers), atLeast(1, "--max-watch-mb", s.MaxWatchMB),
		atLeast(100*time.Millisecond, "--http-timeout", s.HTTPTimeout))
}

func atLeast[N ~int | ~int64](least N, flag string, value N) error {
	if value < least {
		return fmt.Errorf("%s is at least %v, not %v", flag, least, value)
	}
	return nil
}
