package edgelist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
)

// maxTypeCells bounds the spellings of types that are remembered, and so reported.
const maxTypeCells = 32

// typeCell is one spelling of a type.
type typeCell struct {
	text   string
	readAs social.Type
}

// typeCells reads the cells of a type column.
type typeCells struct {
	types  social.Types
	mapped []typeCell // by --map
	seen   []typeCell
}

func newTypeCells(opts Options) (*typeCells, error) {
	tc := &typeCells{types: opts.Types}
	for _, pair := range opts.Map {
		i := strings.LastIndexByte(pair, '=')
		if i < 1 {
			return nil, fmt.Errorf("--map: %.80q is not CELL=TYPE", pair)
		}
		text := strings.TrimSpace(pair[:i])
		t, err := opts.Types.Find(strings.TrimSpace(pair[i+1:]))
		if err != nil {
			return nil, fmt.Errorf("--map: %w", err)
		}
		if slices.ContainsFunc(tc.mapped, func(m typeCell) bool { return m.text == text && m.readAs != t }) {
			return nil, fmt.Errorf("--map: %.80q is given two types", text)
		}
		tc.mapped = append(tc.mapped, typeCell{text, t})
	}
	return tc, nil
}

// find returns the zero Type for a cell that names none.
func (tc *typeCells) find(text string) social.Type {
	if i := slices.IndexFunc(tc.seen, func(seen typeCell) bool { return seen.text == text }); i >= 0 {
		return tc.seen[i].readAs
	}
	t := tc.resolve(text)
	if t != (social.Type{}) && len(tc.seen) < maxTypeCells {
		tc.seen = append(tc.seen, typeCell{strings.Clone(text), t})
	}
	return t
}

// resolve tries --map, then a type's name or code, then the name of a class or of a table.
func (tc *typeCells) resolve(text string) social.Type {
	class := className(text)
	i := slices.IndexFunc(tc.mapped, func(m typeCell) bool { return m.text == text })
	if i < 0 {
		i = slices.IndexFunc(tc.mapped, func(m typeCell) bool {
			return strings.EqualFold(m.text, text) || squash(m.text) == class && class != ""
		})
	}
	if i >= 0 {
		return tc.mapped[i].readAs
	}
	exact, _ := tc.types.Find(text) // It is zero if there is none.
	return cmp.Or(exact, typeCalled(tc.types, class), typeCalled(tc.types, strings.TrimSuffix(class, "s")))
}

// typeCalled returns the type whose squashed name this is, or the zero Type.
func typeCalled(types social.Types, name string) social.Type {
	if i := slices.IndexFunc(types, func(t social.Type) bool { return squash(t.Name) == name }); i >= 0 {
		return types[i]
	}
	return social.Type{}
}

// className reduces App\Models\BlogPost, Forum::BlogPost and app.BlogPost to "blogpost". It is ""
// for what is no name, so that the 1 of "2.1" or "-1" is not taken for a code.
func className(text string) string {
	name := squash(text[strings.LastIndexAny(text, `\:.`)+1:])
	if name == "" || name[0] <= '9' {
		return ""
	}
	return name
}

func (l *layout) unknownType(text string) error {
	add := ""
	if list := withType(l.opts.Types, className(text)); list != "" {
		add = ", add it with --entity-types " + list
	}
	return fmt.Errorf("%.80q is not an entity type; the types are %s. Read it as one of them with --map %s%s, or skip such rows with --where %s",
		text, l.opts.Types, argument(text+"=TYPE"), add, argument(l.columns.flagName(l.typeAt)+"!="+text))
}
