package notify

import (
	"cmp"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

const day = social.Stamp(24 * time.Hour / time.Microsecond)

// news is what a stretch of the queue has for one row.
type news struct {
	user        social.ID
	key         string
	actors      []social.ID // each once, in the order of their first acts
	first, last string      // the times of its edges
	order       int
}

// group gathers acts, as news.lua notes them, by row. The row with the latest news comes last.
func group(acts []string) []*news {
	type row struct{ what, user, subject string }
	type actor struct {
		*news
		id string
	}
	var all []*news
	rows, seen := make(map[row]*news, len(acts)/2), make(map[actor]bool, len(acts))
	for i, act := range acts {
		what, rest, _ := strings.Cut(act, "\t")
		user, rest, _ := strings.Cut(rest, "\t")
		subject, rest, _ := strings.Cut(rest, "\t")
		id, at, _ := strings.Cut(rest, "\t")
		stamp, err := strconv.ParseInt(at, 10, 64)
		switch {
		case err != nil:
			slog.Error("the queue of notifications has a damaged entry, which is dropped", "entry", act)
			continue
		case what == typeFollow:
			subject = runner.Number(social.Stamp(stamp) / day)
		case what == typeRequest:
			subject = ""
		}
		n := rows[row{what, user, subject}]
		if n == nil {
			n = &news{user: social.ID(user), key: what + " " + subject, first: at}
			rows[row{what, user, subject}], all = n, append(all, n)
		}
		if n.last = at; !seen[actor{n, id}] {
			seen[actor{n, id}], n.actors, n.order = true, append(n.actors, social.ID(id)), i
		}
	}
	slices.SortFunc(all, func(a, b *news) int { return cmp.Compare(a.order, b.order) })
	return all
}
