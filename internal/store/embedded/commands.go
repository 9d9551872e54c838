package embedded

import "strings"

// role is what a command means for durability.
type role int

const (
	refused    role = iota // would change something that the journal does not keep
	harmless               // changes only its connection, or tells of the server
	reading                // reads keys
	login                  // starts a client's connection
	script                 // runs or queues Lua
	execute                // runs a transaction
	journalled             // a write that gives the same result when it is replayed
)

// roleOf takes a name in capitals. A command that is not listed is refused.
func roleOf(name string) role {
	switch name {
	case "ZADD", "ZINCRBY", "ZREM", "ZREMRANGEBYSCORE", "ZREMRANGEBYRANK", "ZREMRANGEBYLEX",
		"HSET", "HSETNX", "HDEL", "HINCRBY",
		"XADD", "XDEL", "XTRIM",
		"DEL", "UNLINK", "RENAME":
		return journalled
	case "HEXISTS", "HGET", "HGETALL", "HKEYS", "HLEN", "HMGET", "HRANDFIELD", "HSCAN", "HSTRLEN", "HVALS",
		"ZCARD", "ZCOUNT", "ZDIFF", "ZINTER", "ZINTERCARD", "ZLEXCOUNT", "ZMSCORE", "ZRANDMEMBER",
		"ZRANGE", "ZRANGEBYLEX", "ZRANGEBYSCORE", "ZRANK", "ZREVRANGE", "ZREVRANGEBYLEX",
		"ZREVRANGEBYSCORE", "ZREVRANK", "ZSCAN", "ZSCORE", "ZUNION",
		"XINFO", "XLEN", "XRANGE", "XREAD", "XREVRANGE",
		"DBSIZE", "EXISTS", "KEYS", "SCAN", "TYPE":
		return reading
	case "TIME", "INFO", "CLIENT", "COMMAND", "ECHO", "PING", "QUIT", "SCRIPT", "WAIT", "MULTI", "DISCARD":
		return harmless
	case "AUTH", "HELLO":
		return login
	case "EVAL", "EVALSHA", "EVAL_RO", "EVALSHA_RO":
		return script
	case "EXEC":
		return execute
	default:
		return refused
	}
}

// repeatable returns a write as the journal keeps it: an XADD has the id that it was given, where
// it asked for one from the clock.
func repeatable(c command, reply string) command {
	if c[0] != "XADD" {
		return c
	}
	at := 2
	if strings.EqualFold(c[at], "NOMKSTREAM") {
		at++
	}
	if strings.EqualFold(c[at], "MAXLEN") || strings.EqualFold(c[at], "MINID") {
		if c[at+1] == "~" || c[at+1] == "=" {
			at++
		}
		at += 2
	}
	if _, id, added := strings.Cut(strings.TrimSpace(reply), "\r\n"); added {
		c[at] = id
	}
	return c
}
