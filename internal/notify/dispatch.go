package notify

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// gatherFor is the pause between two runs in a partition. A row is written once a run, however many
	// acts it has had.
	gatherFor = time.Second
	// maxActs is about the most that are grouped at once.
	maxActs = 50_000
	// queueStep members are read or removed by one call, and rowsStep rows or actorsStep actors sent by one.
	queueStep, rowsStep, actorsStep = 200, 100, 400
)

var (
	readQueue  = dispatchModule.Reader("read")
	sendNews   = dispatchModule.Writer("step")
	clearQueue = dispatchModule.Writer("clear")
)

// progress is how far a partition's queue has been dispatched: all of it up to done, and of the stretch from
// there to upTo so many rows. A stretch always groups into the same rows, so any instance can go on.
type progress struct {
	done, upTo social.Stamp
	rows       int
}

func (p progress) String() string {
	if p == (progress{}) {
		return ""
	}
	return fmt.Sprintf("%d %d %d", int64(p.done), int64(p.upTo), p.rows)
}

// dispatch sends what a partition's queue holds to the inboxes.
func (s *Service) dispatch(ctx context.Context, p *store.Partition, _ string) error {
	for more := true; more && ctx.Err() == nil; {
		reply, err := s.edges.Run(runner.Call{Partition: p, Function: readQueue, Args: []string{"0", "0", "0"}})
		if err != nil {
			return err
		}
		var at progress
		stored := reply.Text(0)
		_, _ = fmt.Sscan(stored, &at.done, &at.upTo, &at.rows) // There is none before the first run.

		var acts []string
		if acts, more, err = s.readStretch(p, &at); err == nil {
			err = s.send(ctx, p, stored, at, group(acts))
		}
		if err == nil {
			err = s.exhaust(ctx, p, clearQueue, queueStep)
		}
		if social.CodeOf(err) == "superseded" { // Another run has gone ahead.
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readStretch returns the acts of the stretch that was begun, or else of a new one, whose end it sets.
func (s *Service) readStretch(p *store.Partition, at *progress) (acts []string, more bool, err error) {
	after, upTo, resumed := at.done, "+inf", at.rows > 0
	if resumed {
		upTo = runner.Number(at.upTo)
	}
	for more = true; more && (resumed || len(acts) < maxActs); {
		reply, err := s.edges.Run(runner.Call{
			Partition: p, Function: readQueue, Args: []string{runner.Number(after), upTo, runner.Number(queueStep)}, Cost: queueStep / edge.RowsPerWrite,
		})
		if err != nil {
			return nil, false, err
		}
		members := reply.List(1).Rows()
		for _, member := range members {
			acts, after = slices.AppendSeq(acts, strings.SplitSeq(string(member.ID), "\n")), member.Time
		}
		more = len(members) == queueStep
	}
	if !resumed {
		at.upTo = after
	}
	return acts, more || resumed, nil
}

// send sends the rows of a stretch that are still to go. stored is the progress as the store has it.
func (s *Service) send(ctx context.Context, p *store.Partition, stored string, at progress, all []*news) error {
	var signals []runner.Signal
	defer func() { s.relay.TryDeliver(signals) }()
	for at.upTo > at.done && ctx.Err() == nil {
		args, rows, actors := []string{stored, "", runner.Flag(s.options.Events)}, 0, 0
		for ; at.rows < len(all) && rows < rowsStep && actors < actorsStep; at.rows++ {
			args = s.appendNews(args, all[at.rows])
			rows, actors = rows+1, actors+min(len(all[at.rows].actors), remembered)
		}
		if at.rows >= len(all) {
			at = progress{done: at.upTo, upTo: at.upTo}
		}
		stored = at.String()
		args[1] = stored
		call := &runner.Call{Partition: p, Function: sendNews, Args: args, Cost: rows}
		if err := s.edges.Do(call); err != nil {
			return err
		}
		signals = append(signals, call.Signals...)
	}
	return nil
}

// appendNews adds a row's arguments for dispatch.step.
func (s *Service) appendNews(args []string, n *news) []string {
	first, actors := n.first, []byte(nil)
	if len(n.actors) > remembered {
		first = "+" + first
	}
	for _, actor := range n.actors[max(0, len(n.actors)-remembered):] {
		actors = append(append(actors, actor...), 1)
		actors = append(strconv.AppendInt(actors, int64(s.edges.PartitionOfUser(actor).Index), 10), 1)
	}
	return append(args, runner.Number(s.edges.PartitionOfUser(n.user).Index), string(n.user), n.key, n.last, string(actors[:len(actors)-1]), first)
}
