// Command socialsvc serves follows, bookmarks and likes from Redis.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"

	"socialsvc/internal/store"
)

type cli struct {
	LogLevel  slog.Level `default:"info" help:"The least level to log: debug, info, warn or error."`
	LogFormat string     `default:"text" enum:"text,json" help:"The form of log lines: ${enum}."`

	Serve   serveCommand   `cmd:"" default:"withargs" help:"Run the API. This is the default."`
	Token   tokenCommand   `cmd:"" help:"Print a JWT for a user, signed with the configured or generated secret."`
	Check   checkCommand   `cmd:"" help:"Verify every edge pair and derived count."`
	Import  importCommand  `cmd:"" help:"Load edges from a file, an export or another program's Redis keys."`
	Export  exportCommand  `cmd:"" help:"Write the store's data to standard output."`
	Demo    demoCommand    `cmd:"" help:"Serve a sample forum on a throwaway store."`
	Health  healthCommand  `cmd:"" help:"Succeed if the service on this machine is ready."`
	Version versionCommand `cmd:"" help:"Print the version."`
}

func newParser(commands *cli) *kong.Kong {
	return kong.Must(commands,
		kong.Name("socialsvc"),
		kong.Description("Follows, bookmarks and likes for any app. Run `socialsvc serve --help` for the settings."),
		kong.DefaultEnvars("SOCIALSVC"))
}

func (c *cli) logHandler() slog.Handler {
	options := &slog.HandlerOptions{Level: c.LogLevel}
	if c.LogFormat == "json" {
		return slog.NewJSONHandler(os.Stderr, options)
	}
	return slog.NewTextHandler(os.Stderr, options)
}

func main() {
	var commands cli
	parser := newParser(&commands)
	command, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)

	slog.SetDefault(slog.New(commands.logHandler()))
	redis.SetLogger(store.ClientLog{})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(); err != nil {
		if commands.LogFormat == "json" {
			slog.Error(err.Error())
		} else {
			fmt.Fprintln(os.Stderr, "socialsvc:", err)
		}
		os.Exit(1)
	}
}
