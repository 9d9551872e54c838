package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// MaxMembers is the most members that one command reads or looks up.
const MaxMembers = 1000

// Reads gathers the read commands of one round trip, in any partitions. Each method queues a command, and returns
// what will hold its answer once Store.Read has run. An answer that failed has the zero value. The commands of one
// partition run in the order given. The zero Reads is ready to use.
type Reads struct {
	// Snapshot has each partition answer all its commands as of one value of its clock.
	Snapshot bool
	// ForViewer has a partition that is closed fail its commands with ErrClosed.
	ForViewer bool

	parts      []*part
	slowCounts []slowCount
}

// Read runs some reads, and returns the first failure. Each command keeps its own.
func (s *Store) Read(ctx context.Context, reads *Reads) error {
	if reads.IsEmpty() {
		return nil
	}
	s.runReads(ctx, reads)
	s.finishCounts(ctx, reads)
	var first error
	for _, pt := range reads.parts {
		if pt.err != nil {
			s.noteMistypedKeys(pt)
			first = cmp.Or(first, pt.err)
		}
	}
	return first
}

func (s *Store) runReads(ctx context.Context, reads *Reads) {
	jobs := make([]job, len(reads.parts))
	for i, pt := range reads.parts {
		pt.seal(reads)
		jobs[i] = pt
	}
	m := mannerOf(ctx)
	if m.costly {
		if err := s.takeCostlyTurn(ctx); err != nil {
			for _, j := range jobs {
				j.fail(err)
			}
			return
		}
		defer s.endCostlyTurn()
	}
	s.run(ctx, m, jobs)
}

// IsEmpty reports whether nothing is queued.
func (r *Reads) IsEmpty() bool { return len(r.parts) == 0 }

// Status returns what a partition said of itself after the reads, or the zero Status if it did not answer.
func (r *Reads) Status(p *Partition) Status { return r.in(p).status }

// Err returns the first failure in a partition.
func (r *Reads) Err(p *Partition) error { return r.in(p).err }

// Ask makes sure that a partition is asked for its Status, whether or not it is sent any command.
func (r *Reads) Ask(p *Partition) { r.in(p) }

func (r *Reads) in(p *Partition) *part {
	for _, pt := range slices.Backward(r.parts) {
		if pt.partition == p {
			return pt
		}
	}
	pt := newPart(p)
	r.parts = append(r.parts, pt)
	return pt
}

func queue[C redis.Cmder](r *Reads, p *Partition, rows int, cmd C) C {
	pt := r.in(p)
	pt.cmds = append(pt.cmds, cmd)
	pt.rows += rows
	return cmd
}

// Length queues a ZCARD.
func (r *Reads) Length(p *Partition, key string) *redis.IntCmd { return r.Int(p, "zcard", key) }

// Exists queues an EXISTS.
func (r *Reads) Exists(p *Partition, key string) *redis.IntCmd { return r.Int(p, "exists", key) }

// Int queues any command that answers with a number.
func (r *Reads) Int(p *Partition, command ...any) *redis.IntCmd {
	return queue(r, p, 0, redis.NewIntCmd(context.Background(), command...))
}

// Texts queues a command that answers with a list of up to so many strings, such as a range without its scores.
func (r *Reads) Texts(p *Partition, most int, command ...any) *redis.StringSliceCmd {
	return queue(r, p, most, redis.NewStringSliceCmd(context.Background(), command...))
}

// Rows queues a range of up to so many members. The command must ask for their scores.
func (r *Reads) Rows(p *Partition, most int, command ...any) Rows {
	return Rows{r.Texts(p, most, command...)}
}

// Time queues a read of the time on a partition's server.
func (r *Reads) Time(p *Partition) Time { return Time{r.Texts(p, 0, "time")} }

// Stream queues a read of up to count entries of a stream, after an id.
func (r *Reads) Stream(p *Partition, key, after string, count int) *redis.XStreamSliceCmd {
	return queue(r, p, count, redis.NewXStreamSliceCmd(context.Background(), "xread", "count", count, "streams", key, after))
}

// Script queues a call of a read script with one key, which answers with a list of about so many strings at most.
func (r *Reads) Script(p *Partition, most int, script *Script, key string, args ...any) *redis.StringSliceCmd {
	return r.Texts(p, most, append([]any{"evalsha_ro", script.hash, 1, key}, args...)...)
}

// Field queues a field of one of the partition's hashes. Those of one hash share an HMGET.
func (r *Reads) Field(p *Partition, key Key, name string) Field {
	return r.FieldOf(p, p.Key(key), name)
}

// FieldOf is Field for a hash that is given by its full name.
func (r *Reads) FieldOf(p *Partition, key, name string) Field {
	return Field{r.in(p).lookUp("hmget", key, name)}
}

// Score queues a member of a sorted set. Those of one set share a ZMSCORE.
func (r *Reads) Score(p *Partition, key, member string) Score {
	return Score{r.in(p).lookUp("zmscore", key, member)}
}

// FieldsOf queues up to MaxMembers fields of a hash. One that is absent reads as "".
func (r *Reads) FieldsOf(p *Partition, key string, names []string) *redis.StringSliceCmd {
	return r.Texts(p, len(names), lookupCommand("hmget", key, names)...)
}

// Scores queues up to MaxMembers members of a sorted set. ParseScore reads each answer.
func (r *Reads) Scores(p *Partition, key string, members []string) *redis.StringSliceCmd {
	return r.Texts(p, len(members), lookupCommand("zmscore", key, members)...)
}

// Record queues a partition's record of an entity. Outside the entity's own partition, only a user has one: their Copy.
func (r *Reads) Record(p *Partition, e social.Entity) Record {
	return Record{r.Field(p, Records, e.Ref())}
}

// ReadRecord queues an entity's record, in its own partition.
func (s *Store) ReadRecord(r *Reads, e social.Entity) Record { return r.Record(s.PartitionOf(e), e) }

// Records reads the record of each entity.
func (s *Store) Records(ctx context.Context, entities ...social.Entity) ([]social.Record, error) {
	var reads Reads
	stored := make([]Record, len(entities))
	for i, e := range entities {
		stored[i] = s.ReadRecord(&reads, e)
	}
	if err := s.Read(ctx, &reads); err != nil {
		return nil, err
	}
	records := make([]social.Record, len(entities))
	for i := range records {
		records[i] = stored[i].Val()
	}
	return records, nil
}

func lookupCommand(command any, key string, names []string) []any {
	return appendEach(append(make([]any, 0, 2+len(names)), command, key), names)
}

func appendEach(words []any, texts []string) []any {
	for i := range texts {
		words = append(words, &texts[i]) // A pointer, unlike a string, is not copied to the heap.
	}
	return words
}
