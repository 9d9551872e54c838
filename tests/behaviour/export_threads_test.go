package behaviour

import (
	"fmt"
	"strings"
	"testing"
)

func TestAChildMustFollowItsParentInTheAppsOwnFile(t *testing.T) {
	t.Parallel()
	child := func(id, parent string) string {
		return `{'kind':'entity','entityType':'comment','entityId':'` + id + `','parent':'` + parent + `'}`
	}
	lines := []string{
		child("early", "post:0"),
		child("reply to early", "comment:early"),
		`{'kind':'like','userId':'ann','entityType':'comment','entityId':'early'}`,
	}
	for n := range 100 {
		lines = append(lines, fmt.Sprintf(`{'kind':'entity','entityType':'post','entityId':%d}`, n), child(fmt.Sprint(n), fmt.Sprint("post:", n)))
	}
	for depth := 2; depth <= 7; depth++ {
		lines = append(lines, child(strings.Repeat("0", depth), "comment:"+strings.Repeat("0", depth-1)))
	}
	for _, kind := range []store{oneRedis, cluster} {
		store, _ := kind.reserve(t)
		result := importAfterDryRun(t, store, jsonLines(lines...))
		sameSummary(t, result, 1, "205 created, 0 already there, 4 refused")
		for _, part := range []string{
			`line 1: the parent post "0" is not registered; order the rows`, "line 2: held back, because line 1 ", "line 3: held back, because line 1 ",
			"more than 6 ancestors",
		} {
			mentions(t, result.Stderr, part)
		}
		same(t, "the edges", storedEdges(t, store), "")
	}
}
