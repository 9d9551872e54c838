package monitor

import (
	"cmp"
	"context"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/loss"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Metered hosts bill each command, and a look at a partition takes over a dozen. So a partition in which a look has
// found nothing to do rests, and gets only a glance of three commands. New work moves its clock, which ends the rest.

// longestRest is after how many intervals a partition is looked at anyway, for work that came with no stamp.
const longestRest = 8

// watched is what the monitor remembers of one partition.
type watched struct {
	*store.Partition
	clock     social.Stamp // at the last look
	restUntil social.Stamp
	flag      loss.Flag // at the last look
}

// recordsCheck is the read of whether a partition still has its records. Once privacy is enabled the store checks that
// with every read, and this is the zero value.
type recordsCheck struct{ marker *redis.IntCmd }

func (m *Monitor) checkRecords(reads *store.Reads, p *store.Partition) recordsCheck {
	if m.store.PrivacyEnabled() {
		reads.Ask(p)
		return recordsCheck{}
	}
	return recordsCheck{reads.Int(p, "hexists", p.Key(store.Records), "")}
}

func (c recordsCheck) areGone() bool {
	return c.marker != nil && c.marker.Err() == nil && c.marker.Val() == 0
}

// glance returns the partitions that need a look. One that does not answer needs it next time.
func (m *Monitor) glance(ctx context.Context, now social.Stamp) (awake []*watched, _ error) {
	var reads store.Reads
	resting := map[*watched]recordsCheck{}
	for _, w := range m.partitions {
		if now < w.restUntil {
			resting[w] = m.checkRecords(&reads, w.Partition)
		} else {
			awake = append(awake, w)
		}
	}
	err := m.store.Read(ctx, &reads)
	for w, records := range resting {
		switch {
		case reads.Err(w.Partition) != nil:
			w.restUntil = 0
		case reads.Status(w.Partition).Clock != w.clock || records.areGone():
			awake = append(awake, w)
		}
	}
	return awake, err
}

// look is what the monitor reads of one partition.
type look struct {
	clockBefore social.Stamp // the highest that had been seen
	records     recordsCheck
	flag        loss.Flag
	log         events.Progress
	outbox      *redis.IntCmd
	jobs        []*redis.IntCmd // for each queue
	firstToEnd  []store.First   // for each of Monitor.timed
}

func (m *Monitor) queueLook(reads *store.Reads, p *store.Partition) look {
	l := look{
		clockBefore: social.Stamp(p.Seen.Load()),
		records:     m.checkRecords(reads, p),
		flag:        loss.ReadFlag(reads, p),
		log:         events.ReadProgress(reads, p),
		outbox:      reads.Length(p, p.Key(store.Outbox)),
	}
	for _, q := range m.loops.Queues {
		l.jobs = append(l.jobs, reads.Length(p, p.Key(q.Key)))
	}
	for _, e := range m.timed {
		l.firstToEnd = append(l.firstToEnd, reads.First(p, e.Key))
	}
	return l
}

// lookAt wakes the loops that have work in some partitions, and returns the repair flags that are new.
func (m *Monitor) lookAt(ctx context.Context, partitions []*watched, now social.Stamp) (fresh []loss.Flag, failure error) {
	var reads store.Reads
	looks := make([]look, len(partitions))
	for i, w := range partitions {
		looks[i] = m.queueLook(&reads, w.Partition)
	}
	failure = m.store.Read(ctx, &reads)

	var sources []*store.Partition
	var messages int64
	for i, w := range partitions {
		l := looks[i]
		w.restUntil = 0
		status := reads.Status(w.Partition)
		if status == (store.Status{}) { // It did not answer, and keeps the flag that it had.
			continue
		}
		if l.records.areGone() {
			failure = cmp.Or(failure, m.store.Reclaim(ctx, w.Partition))
		}
		if l.flag.IsNewSince(w.flag) {
			fresh = append(fresh, l.flag)
		}
		w.flag = l.flag
		hasMessages := l.outbox.Val() > 0
		if hasMessages {
			sources = append(sources, w.Partition)
			messages += l.outbox.Val()
		}
		hasWork := m.wakeLoops(w.Partition, l)
		nextDue := m.wakeExpiries(w.Partition, l, now)
		w.clock = status.Clock
		sawAll := reads.Err(w.Partition) == nil && status.Clock == l.clockBefore // A write during the look may have brought work.
		if sawAll && !hasWork && !hasMessages && !l.records.areGone() {
			w.restUntil = min(nextDue, now.Add(longestRest*m.interval))
		}
	}
	m.loops.Sweeper.Offer(sources, messages)
	return fresh, failure
}

// wakeLoops wakes the follower and the queues that have work, and reports whether any has.
func (m *Monitor) wakeLoops(p *store.Partition, l look) (hasWork bool) {
	if l.log.HasWork() {
		m.store.Written.Add(p)
		hasWork = true
	}
	for i, q := range m.loops.Queues {
		if l.jobs[i].Val() > 0 {
			q.Wake(p)
			hasWork = true
		}
	}
	return hasWork
}

// wakeExpiries wakes those that have something due, and returns when the first thing is due, or was.
func (m *Monitor) wakeExpiries(p *store.Partition, l look, now social.Stamp) social.Stamp {
	earliest := social.MaxStamp
	for i, e := range m.timed {
		first := l.firstToEnd[i]
		if first.Err() == nil {
			p.NoteFirst(e.Key, first)
		}
		if first.Len() == 0 {
			continue
		}
		due := first.At(0).Time.Add(e.Age)
		if due <= now {
			m.loops.Expirer.Wake(e, p)
		}
		earliest = min(earliest, due)
	}
	return earliest
}
