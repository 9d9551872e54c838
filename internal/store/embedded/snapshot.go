package embedded

import (
	"fmt"
	"iter"
	"strconv"

	"github.com/alicebob/miniredis/v2"
)

// snapshot yields the commands that rebuild everything in the engine. Nothing may write meanwhile.
func snapshot(redis *miniredis.Miniredis) iter.Seq2[command, error] {
	return func(yield func(command, error) bool) {
		for _, key := range redis.Keys() {
			commands, err := rebuild(redis, key)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, c := range commands {
				if !yield(c, nil) {
					return
				}
			}
		}
	}
}

func rebuild(redis *miniredis.Miniredis, key string) ([]command, error) {
	switch kind := redis.Type(key); kind {
	case "zset":
		members, err := redis.SortedSet(key)
		add := command{"ZADD", key}
		for member, score := range members {
			add = append(add, strconv.FormatFloat(score, 'f', -1, 64), member)
		}
		return []command{add}, err
	case "hash":
		fields, err := redis.HKeys(key)
		if len(fields) == 0 {
			return nil, err
		}
		set := command{"HSET", key}
		for _, field := range fields {
			set = append(set, field, redis.HGet(key, field))
		}
		return []command{set}, err
	case "stream":
		entries, err := redis.Stream(key)
		if len(entries) == 0 {
			// As in Redis, an emptied stream is still a key.
			return []command{{"XADD", key, "MAXLEN", "0", "0-1", "", ""}}, err
		}
		adds := make([]command, len(entries))
		for i, entry := range entries {
			adds[i] = append(command{"XADD", key, entry.ID}, entry.Values...)
		}
		return adds, err
	default:
		return nil, fmt.Errorf("the key %q is a %s, which the journal does not keep", key, kind)
	}
}
