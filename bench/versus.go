package main

import "fmt"

// versus holds this build to another, on what both can do: public posts, with no notifications and no
// trending. Those two have sections of their own.
func (l *lab) versus() {
	if l.other == "" {
		fmt.Println("skipped: name another build with -versus")
		return
	}
	plain := l.buildWithout(trendingHooks)
	for _, owners := range []bool{false, true} {
		l.scoped(func() {
			start := func(name, program string) server {
				defer func(own string) { l.program = own }(l.program)
				l.program = program
				redis := l.redis()
				if owners {
					l.withOwners(redis.Flags())
				}
				command := l.command(redis.Flags()...)
				command.Env = append(command.Env, "SOCIALSVC_NO_NOTIFICATIONS=true")
				s := l.start(name, command)
				s.redisPID = redis.PID()
				return l.warmed(s)
			}
			other, ours := start("other", l.other), start("this", plain)
			l.contest(fmt.Sprintf("toggles, owners %t", owners), connections, toggles, other, ours)
			l.contest(fmt.Sprintf("reads, owners %t", owners), connections, reads, other, ours)
			if owners {
				l.contest("/v1/state", connections, states, other, ours)
			}
		})
	}
}
