package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"time"

	"socialsvc/internal/auth"
	"socialsvc/internal/demo"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const demoBanner = `socialsvc is listening on %[1]s

  Sample forum  %[1]s%[2]s
  Swagger UI    %[1]s/swagger/index.html
  A token       curl -X POST %[1]s%[2]stokens/otter

Open the forum in two windows to see changes arrive live. Ctrl-C stops it and removes its data.
`

type demoCommand struct {
	Address listenSetting `embed:""`
}

func (c *demoCommand) Run(ctx context.Context) error {
	if !isLoopback(c.Address.Listen) {
		return fmt.Errorf("the demo signs anyone in, so --listen must be a loopback address such as 127.0.0.1:8080, not %q", c.Address.Listen)
	}
	listener, err := c.Address.listen()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()

	folder, err := os.MkdirTemp("", "socialsvc-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	settings := demoSettings(folder)
	s, err := settings.start(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	handler, err := demo.New(demo.Service{
		API: s.handler, APIKey: s.credentials.APIKeys[0],
		Sign: func(user social.ID) (string, error) { return auth.Sign(s.credentials, user, time.Hour) },
	})
	if err != nil {
		return err
	}
	fmt.Printf(demoBanner, urlOf(listener.Addr().String()), demo.Path)
	return serveHTTP(ctx, listener, handler, settings.API.HTTPTimeout)
}

// demoSettings are spelled out, so that no variable can point the demo at a real store.
func demoSettings(folder string) serveCommand {
	return serveCommand{
		Store: storeSettings{DataDir: folder, RedisMode: store.Standalone, EntityTypes: "post=1,comment=2,user=3,question=4,topic=5,group=6"},
		API: apiSettings{
			PublicFollows: []string{"user"}, PublicLeaderboards: []string{"post", "user"},
			Reactions:   []string{"love", "laugh", "wow", "sad", "angry"},
			MaxWatchers: 100, MaxWatchMB: 64, HTTPTimeout: 30 * time.Second,
		},
	}
}

func isLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	return err == nil && (host == "localhost" || net.ParseIP(host).IsLoopback())
}
