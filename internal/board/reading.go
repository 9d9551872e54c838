package board

import (
	"context"
	"slices"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// maxAge is how long a change may go uncounted in what a read gives. The promise is 5 s.
	maxAge = 4500 * time.Millisecond
	// patience bounds how long a read does the work of jobs that are behind.
	patience = 3 * time.Second
	// spareRows are read from each partition beyond twice its even share, so that few are read twice.
	spareRows = 8
)

var (
	readTop    = boardModule.Reader("top")
	readWindow = windowsModule.Reader("top")

	errBehind = social.Errorf(social.Unavailable, "this leaderboard is still being brought up to date")
)

// reading is one read of a board.
type reading struct {
	*Service
	Board
	at     time.Time
	giveUp time.Time
	deep   bool // whether its calls take the costly lane
	shares []*share
}

// share is the top of one partition's part of a board.
type share struct {
	partition *store.Partition
	rows      []Standing
	wanted    int
	counted   int64 // the stamp up to which its changes must have been counted
}

func (s *Service) newReading(b Board) *reading {
	r := &reading{Service: s, Board: b, at: s.now(), giveUp: time.Now().Add(patience)}
	for _, p := range s.edges.Partitions {
		r.shares = append(r.shares, &share{partition: p, counted: r.at.Add(-maxAge).UnixMicro()})
	}
	return r
}

func (r *reading) do(ctx context.Context, calls ...*runner.Call) error {
	if r.deep {
		return r.edges.DoCostly(ctx, calls...)
	}
	return r.edges.Do(calls...)
}

// head returns the first rows of the whole board. It reads a little of each partition, and then more of
// those whose every row was among the first.
func (r *reading) head(ctx context.Context, limit int) ([]Standing, error) {
	for size, short := min(limit, 2*limit/len(r.shares)+spareRows), r.shares; ; size = min(4*size, limit) {
		for step := range slices.Chunk(short, r.sharesInAStep(size)) {
			if err := r.fetch(ctx, step, size); err != nil {
				return nil, err
			}
		}
		var rows []Standing
		for _, s := range r.shares {
			rows = append(rows, s.rows...)
		}
		slices.SortFunc(rows, byRank)
		short = slices.DeleteFunc(slices.Clone(r.shares), func(s *share) bool {
			return len(s.rows) < s.wanted || len(rows) >= limit && byRank(s.rows[len(s.rows)-1], rows[limit-1]) >= 0
		})
		if len(short) == 0 {
			return rows[:min(len(rows), limit)], nil
		}
	}
}

func (r *reading) sharesInAStep(size int) int {
	if r.deep { // A window is read with the shorter ones.
		return max(1, runner.CostlyStep/(size*(1+max(0, slices.Index(windows, r.Window)))))
	}
	return len(r.shares)
}

// fetch reads so many rows of each share. Where the jobs are too far behind for those to be right, as
// after an outage, it first does their work.
func (r *reading) fetch(ctx context.Context, shares []*share, size int) error {
	for len(shares) > 0 {
		calls := make([]*runner.Call, len(shares))
		for i, s := range shares {
			calls[i] = &runner.Call{Partition: s.partition, Function: readTop, Args: []string{string(r.Kind), r.Type.Code, runner.Number(size)}}
			if r.Window != AllTime {
				calls[i].Function = readWindow
				calls[i].Args = append(calls[i].Args, string(r.Window), runner.Number(r.at.UnixMicro()), runner.Number(s.counted))
			}
		}
		if err := r.do(ctx, calls...); err != nil {
			return err
		}
		var behind []*share
		for i, s := range shares {
			reply := calls[i].Reply
			if s.wanted, s.rows = size, r.standings(reply, size); r.Window == AllTime || len(reply.List(2)) == 0 && !reply.Bool(3) {
				continue
			}
			if err := r.catchUp(ctx, s, reply); err != nil {
				return err
			}
			behind = append(behind, s)
		}
		shares = behind
	}
	return nil
}

// standings returns the first rows of a reply, each entity with its highest count.
func (r *reading) standings(reply runner.Reply, size int) []Standing {
	rows := reply.List(0).Rows()
	standings := make([]Standing, len(rows))
	for i, row := range rows {
		if standings[i] = (Standing{row.ID, -int64(row.Time), -int64(row.Time)}); r.Window != AllTime {
			standings[i].Total = -reply.List(1).Int(i)
		}
	}
	slices.SortFunc(standings, byRank)
	seen := make(map[social.ID]bool, len(standings))
	standings = slices.DeleteFunc(standings, func(row Standing) (repeated bool) {
		repeated, seen[row.ID] = seen[row.ID], true
		return repeated
	})
	return standings[:min(len(standings), size)]
}

// catchUp does some of the work that a reply of windows.top asks for. That work lasts, so a read that
// gives up leaves less for the next.
func (r *reading) catchUp(ctx context.Context, s *share, reply runner.Reply) error {
	var steps []*runner.Call
	if reply.Bool(3) {
		s.counted = min(s.counted, reply.Int(3)) // Or a clock ahead of Redis's would chase new changes for ever.
		steps = append(steps, r.workStep(s.partition, "changed", runner.Number(s.counted)))
	}
	for subjects := range slices.Chunk(reply.List(2).Texts(), stepSize) {
		steps = append(steps, r.subjectsStep(s.partition, recount, subjects))
	}
	for _, step := range steps {
		if time.Now().After(r.giveUp) {
			return errBehind
		}
		if err := r.edges.DoCostly(ctx, step); err != nil {
			return err
		}
	}
	return nil
}
