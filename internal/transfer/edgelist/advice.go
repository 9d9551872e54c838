package edgelist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"socialsvc/internal/social"
)

// maxArgumentBytes bounds the text from a file that advice repeats.
const maxArgumentBytes = 120

var (
	plainArgument = regexp.MustCompile(`^(!=|[\w.,:/@+=-])+$`)
	plainName     = regexp.MustCompile(`^\pL[\pL\d_ .-]{0,39}$`)
)

// argument writes a flag's value so that it can be pasted into a shell. Text that is long or not printable is only shown.
func argument(text string) string {
	switch {
	case len(text) > maxArgumentBytes || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }):
		return fmt.Sprintf("'%s'", strings.ReplaceAll(fmt.Sprintf("%.80q", text), "'", ""))
	case plainArgument.MatchString(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// flagName is how --where and --ignore can name a column.
func (cs columns) flagName(i int) string {
	if found, err := cs.find(cs[i].title); err == nil && found == i && plainName.MatchString(cs[i].title) {
		return cs[i].title
	}
	return strconv.Itoa(i + 1)
}

// flags are those that read a header as these columns. With "=", a list can start with a dash.
func (cs columns) flags(opts Options) string {
	names := make([]string, len(cs))
	for i, c := range cs {
		switch {
		case cs.index(c.role) != i: // --columns takes each role once.
			names[i] = string(skipped)
		case c.role == entityRole && c.implies.IsUser():
			names[i] = "target_user_id"
		case c.role == entityRole && c.implies != social.Type{}:
			names[i] = c.implies.Name + "_id"
		default:
			names[i] = string(c.role)
		}
	}
	return strings.Replace("--header --columns "+strings.Join(names, ","), " -,", "=-,", 1) + cs.lacking(opts)
}

// ignoring gives the flags that read the table without one column.
func (cs columns) ignoring(i int, opts Options) string {
	return "--ignore " + argument(cs.flagName(i)) + cs.with(i, skipped).lacking(opts)
}

// lacking gives the flags for what neither the columns nor the options say, so that advice does not lead to a second stop.
func (cs columns) lacking(opts Options) (flags string) {
	if !cs.has(kindRole) && opts.Kind == "" {
		flags = " --kind KIND"
	}
	isImplied := slices.ContainsFunc(cs, func(c column) bool { return c.role == entityRole && c.implies != social.Type{} })
	if !isImplied && !cs.has(typeRole) && opts.TypeFor(opts.kind) == (social.Type{}) {
		flags += " --type TYPE"
	}
	return flags
}

// acting returns a copy in which one of two rivals acts on the other. If both are named as users, the other holds users.
func (cs columns) acting(actor, target int, opts Options) columns {
	if cs[target].role == userRole && opts.Type == (social.Type{}) && !cs.has(typeRole) {
		cs = slices.Clone(cs)
		cs[target].implies = opts.Types.UserType()
	}
	return cs.with(actor, userRole).with(target, entityRole)
}

// with returns a copy in which one column has another role.
func (cs columns) with(i int, r role) columns {
	cs = slices.Clone(cs)
	cs[i].role = r
	return cs
}

// withType is the value of --entity-types that adds a type, or "" if no type can have that name. It
// lists the present ones too, since a new store gets only those that it is given.
func withType(types social.Types, name string) string {
	code, _ := strconv.Atoi(types[len(types)-1].Code) // A code is a small number.
	list := fmt.Sprintf("%s,%s=%d", types, name, code+1)
	if _, err := social.ParseTypes(list); err != nil {
		return ""
	}
	return list
}
