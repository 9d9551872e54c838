package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A key is mistyped if it is one of ours by its name, but has another Redis type. It may hold another program's data,
// so nothing here removes it.

// PlacedKey is a key's full name, with its partition.
type PlacedKey struct {
	Partition *Partition
	Name      string
}

func (k PlacedKey) rightType() (keyType, bool) {
	return typeOf(strings.TrimPrefix(k.Name, k.Partition.Prefix))
}

// Fault describes a key that is mistyped.
func (k PlacedKey) Fault() string {
	t, _ := k.rightType()
	return fmt.Sprintf("the key %q is not a %s", k.Name, t.name)
}

// Mistyped returns those of some keys that are mistyped.
func (s *Store) Mistyped(ctx context.Context, keys []PlacedKey) (mistyped []PlacedKey, _ error) {
	lengths := make([]*redis.Cmd, len(keys))
	pipe := s.client.Pipeline()
	for i, key := range keys {
		if t, ours := key.rightType(); ours {
			lengths[i] = pipe.Do(ctx, t.length, key.Name)
		}
	}
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	for i, length := range lengths {
		switch {
		case length == nil:
		case IsWrongType(length.Err()):
			mistyped = append(mistyped, keys[i])
		case length.Err() != nil:
			return mistyped, unavailable(length.Err())
		}
	}
	return mistyped, nil
}

// UnlessWrongType drops the failure of a read that has met a mistyped key, which then reads as empty. It keeps any other.
func UnlessWrongType(err error) error {
	if IsWrongType(err) {
		return nil
	}
	return err
}

// WriteAround makes an update without its reads and writes of mistyped keys. It is for removals that depend on a read, and
// for what a repair can work out again.
func (s *Store) WriteAround(ctx context.Context, u *Update) error {
	call := u.Call()
	if err := s.Write(ctx, call); !IsWrongType(err) {
		return err
	}
	isMistyped := func(c *command) bool { return slices.Contains(call.mistyped, PlacedKey{u.Partition, c.key}) }
	u.reads = slices.DeleteFunc(u.reads, isMistyped)
	u.writes = slices.DeleteFunc(u.writes, isMistyped)
	return s.Write(ctx, u.Call())
}

// nameMistypedKeys adds to a script's WRONGTYPE the keys that caused it, which Redis does not say.
func (s *Store) nameMistypedKeys(call *Call) error {
	var keys []PlacedKey
	for _, name := range slices.Compact(slices.Sorted(slices.Values(keysOf(call)))) {
		keys = append(keys, PlacedKey{call.Partition, name})
	}
	call.mistyped, _ = s.Mistyped(context.Background(), keys) // The call's own error is the one to report.
	var faults []string
	for _, key := range call.mistyped {
		s.MetMistyped.Add(key)
		faults = append(faults, key.Fault())
	}
	return fmt.Errorf("%w: %s", call.Err, strings.Join(faults, ", "))
}

// noteMistypedKeys notes the keys on which a part's commands have failed for their type.
func (s *Store) noteMistypedKeys(pt *part) {
	for _, cmd := range pt.cmds {
		if IsWrongType(cmd.Err()) {
			s.MetMistyped.Add(PlacedKey{pt.partition, keyOf(cmd)})
		}
	}
}
