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

// argument writes a flag's value so that it can be pasted into a shell.
func argument(text string) string {
	switch {
	case !isPrintable(text):
		return fmt.Sprintf("'%s'", strings.ReplaceAll(fmt.Sprintf("%.80q", text), "'", ""))
	case plainArgument.MatchString(text):
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func isPrintable(text string) bool {
	return len(text) <= maxArgumentBytes && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) })
}

// flagName is how --where and --ignore can name a column.
func (cs columns) flagName(i int) string {
	if found, err := cs.find(cs[i].title); err == nil && found == i && plainName.MatchString(cs[i].title) {
		return cs[i].title
	}
	return strconv.Itoa(i + 1)
}

// flag writes the columns as --columns. With "=", a list can start with a dash.
func (cs columns) flag() string {
	names := make([]string, len(cs))
	for i, c := range cs {
		if names[i] = string(c.role); c.role == entityRole && c.implies != (social.Type{}) {
			if names[i] = c.implies.Name + "_id"; c.implies.IsUser() {
				names[i] = "target_user_id"
			}
		}
	}
	if names[0] == string(skipped) {
		return "--columns=" + strings.Join(names, ",")
	}
	return "--columns " + strings.Join(names, ",")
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
