package events

import (
	"embed"

	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

var (
	// Module is the Lua that keeps the webhooks' position.
	Module = runner.NewModule(files, "webhook.lua", runner.Keys{"webhook": {Type: store.Hash, Pattern: "socialsvc:webhook"}}, jobs.LeasesModule)

	swapPosition = Module.Writer("position")
)

// position returns the stored cursor, or "" if there is none, and replaces it unless cursor is "".
func (w *Webhook) position(lease jobs.Lease, cursor string) (string, error) {
	reply, err := w.feed.edges.Run(runner.Call{Partition: lease.Partition, Function: swapPosition, Args: []string{lease.Name, lease.Holder, cursor}})
	if err != nil {
		return "", err
	}
	if !reply.Bool(0) {
		return "", jobs.ErrLeaseLost
	}
	return reply.Text(1), nil
}
