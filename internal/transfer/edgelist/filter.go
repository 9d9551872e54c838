package edgelist

import (
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// condition is all that --where says about one column. No value is written as "".
type condition struct {
	at            int
	oneOf, noneOf []string
}

// filter keeps the rows that meet every condition.
type filter []condition

func (f filter) keeps(cells []cell) bool {
	for _, c := range f {
		word := suspect.PlainInteger(wordAt(cells, c.at))
		if c.oneOf != nil && !slices.Contains(c.oneOf, word) || slices.Contains(c.noneOf, word) {
			return false
		}
	}
	return true
}

// applyFlags reads --where and --ignore, and marks the columns that they name.
func (cs columns) applyFlags(opts Options) (f filter, err error) {
	for _, text := range opts.Where {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return nil, fmt.Errorf("--where: %.80q is neither COLUMN=VALUE nor COLUMN!=VALUE", text)
		}
		name, negated := strings.CutSuffix(name, "!")
		at, err := cs.find(strings.TrimSpace(name))
		if err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
		i := slices.IndexFunc(f, func(c condition) bool { return c.at == at })
		if i < 0 {
			i = len(f)
			f = append(f, condition{at: at})
		}
		value = suspect.PlainInteger(cell{text: value}.word())
		if negated {
			f[i].noneOf = append(f[i].noneOf, value)
		} else {
			f[i].oneOf = append(f[i].oneOf, value)
		}
	}
	for _, name := range opts.Ignore {
		at, err := cs.find(name)
		if err != nil {
			return nil, fmt.Errorf("--ignore: %w", err)
		}
		cs[at].flagged = true
		cs[at].role = skipped
	}
	for _, c := range f {
		cs[c.at].flagged = true
		if c.replacesRole(cs[c.at].role, opts) {
			cs[c.at].role = skipped
		}
	}
	return f, nil
}

// replacesRole reports whether the column only selects rows, as in --where kind=upvote --kind like.
// One that still holds what no flag gives, such as the ids, keeps its role.
func (c condition) replacesRole(r role, opts Options) bool {
	return len(c.oneOf) == 1 && (c.oneOf[0] == "" || r == kindRole && opts.Kind != "" || r == typeRole && opts.Type != social.Type{})
}
