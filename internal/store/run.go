package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// While a slot or a master moves, a job that was turned away is sent again.
const (
	redirectPause = 50 * time.Millisecond
	maxAttempts   = 20
)

// minBatch is the Lane.MinBatch of a server's lanes. It was found by measuring.
const minBatch = 16

// job is what a server's lanes carry: one partition's part of some Reads, or a Call.
type job interface {
	home() *Partition
	cost() int
	// begin forgets the outcome of an earlier attempt.
	begin(manner)
	failure() error
	fail(error)
	// detach returns a copy for a lane that may outlast the caller, and fails the job until it adopts that copy's outcome.
	detach() job
	adopt(copied job)
}

// run gives each job its outcome. Jobs that wait at the same moment share a round trip to their server.
func (s *Store) run(ctx context.Context, m manner, jobs []job) {
	deadline, hasDeadline := ctx.Deadline()
	for attempt := 1; len(jobs) > 0; attempt++ {
		for _, j := range jobs {
			j.begin(m)
		}
		if !hasDeadline {
			s.await(jobs)
		} else if !s.awaitUntil(deadline, jobs) {
			return
		}
		jobs = s.retries(ctx, jobs, attempt == maxAttempts)
	}
}

func (s *Store) await(jobs []job) {
	done := s.dispatch(jobs, true)
	for range jobs {
		<-done
	}
}

// awaitUntil reports whether every job finished in time.
func (s *Store) awaitUntil(deadline time.Time, jobs []job) bool {
	copies := make([]job, len(jobs))
	originals := make(map[job]job, len(jobs))
	for i, j := range jobs {
		copies[i] = j.detach()
		originals[copies[i]] = j
	}
	timeout := time.NewTimer(time.Until(deadline))
	defer timeout.Stop()
	done := s.dispatch(copies, false)
	for range copies {
		select {
		case finished := <-done:
			originals[finished].adopt(finished)
		case <-timeout.C:
			return false
		}
	}
	return true
}

// retries returns the jobs that did nothing and can run again, once it has removed the cause.
func (s *Store) retries(ctx context.Context, jobs []job, giveUp bool) (again []job) {
	var recovered map[*Partition]error
	moving := false
	for _, j := range jobs {
		err := j.failure()
		switch {
		case err == nil || social.CodeOf(err) == social.OutcomeUnknown: // Whatever its cause, it may have run.
		case errors.Is(err, errLost) && giveUp:
			j.fail(unavailable(errors.New("the partition kept changing")))
		case errors.Is(err, errLost):
			if recovered == nil {
				recovered = map[*Partition]error{}
			}
			if _, tried := recovered[j.home()]; !tried {
				recovered[j.home()] = s.recoverFromLoss(ctx, j.home())
			}
			if err := recovered[j.home()]; err != nil {
				j.fail(err)
			} else {
				again = append(again, j)
			}
		case giveUp:
		case errors.Is(err, errTorn) || hasPrefix(err, "NOSCRIPT"):
			again = append(again, j)
		case redirected(err) || hasPrefix(err, "READONLY"):
			moving = true
			again = append(again, j)
		}
	}
	if moving {
		time.Sleep(redirectPause)
	}
	return again
}

// dispatch gives each lane its share of the jobs, and returns a channel that gets each when it has finished.
func (s *Store) dispatch(jobs []job, mayBlock bool) <-chan job {
	type share struct {
		lane *Lane[job]
		jobs []job
	}
	done := make(chan job, len(jobs))
	shares := make([]share, 0, 8)
	for at, j := range jobs {
		l, err := s.laneFor(j)
		if err != nil {
			j.fail(err)
			done <- j
			continue
		}
		if i := slices.IndexFunc(shares, func(s share) bool { return s.lane == l }); i >= 0 {
			shares[i].jobs = append(shares[i].jobs, j)
		} else {
			shares = append(shares, share{l, jobs[at : at+1 : at+1]})
		}
	}
	for _, share := range shares {
		share.lane.start(share.jobs, done, mayBlock && len(shares) == 1)
	}
	return done
}

// laneKey tells lanes apart. Each server has one for reads, one for each script that commits its own
// batches, and one for all other writes. On a cluster all of a master's writes share one.
type laneKey struct {
	master *redis.Client
	writes bool
	script *Script
}

func (s *Store) laneFor(j job) (*Lane[job], error) {
	master, err := s.MasterOf(context.Background(), j.home())
	if err != nil {
		s.reloadClusterState()
		return nil, unavailable(err)
	}
	call, writes := j.(*Call)
	key := laneKey{master: master, writes: writes}
	if writes && call.Script.commit != nil && !s.isCluster() {
		key.script = call.Script
	}
	l, known := s.lanes.Load(key)
	if !known {
		l, _ = s.lanes.LoadOrStore(key, s.newLane(key))
	}
	return l.(*Lane[job]), nil
}

func (s *Store) newLane(key laneKey) *Lane[job] {
	m := s.masterAt(key.master)
	l := &Lane[job]{Fail: job.fail, Cost: job.cost, MinBatch: minBatch}
	if !key.writes {
		l.Send = func(jobs []job) error { return s.sendReads(m, jobs) }
		return l
	}
	commit := Commit(commitAll)
	if s.isCluster() {
		commit = commitAcrossSlots
	} else if key.script != nil {
		commit = key.script.commit
	}
	l.Send = func(jobs []job) error { return s.sendWrites(m, commit, jobs) }
	return l
}
