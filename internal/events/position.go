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

	loadPosition = Module.Writer("load") // A lease needs the time, which only a writer gets.
	savePosition = Module.Writer("save")
)

// position is how far delivery has got.
type position struct {
	cursor  Cursor // after the last event that the receiver accepted; nil before the first
	sending Cursor // after the batch that it has not accepted yet, or nil
}

func (w *Webhook) load(lease jobs.Lease) (position, error) {
	reply, err := w.runHolding(lease, loadPosition)
	var cursors [2]Cursor
	for i := range cursors {
		if err == nil && reply.Text(1+i) != "" {
			cursors[i], err = w.feed.ParseCursor(reply.Text(1 + i))
		}
	}
	return position{cursors[0], cursors[1]}, err
}

// save stores a position, and then goes on from it.
func (w *Webhook) save(lease jobs.Lease, p position) error {
	var texts [2]string
	for i, cursor := range []Cursor{p.cursor, p.sending} {
		if cursor != nil {
			texts[i] = cursor.String()
		}
	}
	_, err := w.runHolding(lease, savePosition, texts[:]...)
	if err == nil {
		w.moveTo(p)
	}
	return err
}

func (w *Webhook) runHolding(lease jobs.Lease, function *runner.Function, args ...string) (runner.Reply, error) {
	reply, err := w.feed.edges.Run(runner.Call{
		Partition: lease.Partition, Function: function, Args: append([]string{lease.Name, lease.Holder}, args...),
	})
	if err == nil && !reply.Bool(0) {
		err = jobs.ErrLeaseLost
	}
	return reply, err
}
