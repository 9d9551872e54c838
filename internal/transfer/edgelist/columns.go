package edgelist

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"socialsvc/internal/social"
)

// role is what a column holds. Its value is the column's name in our own files.
type role string

const (
	skipped    role = "-"
	kindRole   role = "kind"
	userRole   role = "userId"
	typeRole   role = "entityType"
	entityRole role = "entityId"
	timeRole   role = "createdAt"
	valueRole  role = "reaction"
)

// column is what a column's name says about it.
type column struct {
	name    string // from --columns, or else the header
	title   string // from the header, if there is one
	flagged bool   // whether --where or --ignore names it
	role    role
	implies social.Type // the type of the ids in a column such as post_id
}

// nameColumn reads a name in any case and spacing. One that it doesn't know is skipped.
func nameColumn(name string, types social.Types) column {
	c := column{name: name, role: skipped}
	switch key := squash(name); key {
	case "kind", "edgekind":
		c.role = kindRole
	case "reaction":
		c.role = valueRole
	case "userid", "uid", "actorid", "fromuserid", "follower", "followerid", "followeruserid",
		"liker", "likerid", "blocker", "blockerid":
		c.role = userRole
	case "entitytype", "targettype", "objecttype", "itemtype", "likeabletype", "followabletype":
		c.role = typeRole
	case "entityid", "targetid", "objectid", "itemid", "likeableid", "followableid":
		c.role = entityRole
	case "followee", "followeeid", "followedid", "followeduserid", "followingid", "blockedid",
		"blockeduserid", "targetuserid", "touserid":
		c.role, c.implies = entityRole, types.UserType()
	case "createdat", "created", "createdon", "createdtime", "createtime", "createddate", "createdate",
		"insertedat", "followedat", "likedat", "blockedat", "timestamp", "datetime", "time", "date":
		c.role = timeRole
	default:
		if i := slices.IndexFunc(types, func(t social.Type) bool { return squash(t.Name)+"id" == key }); i >= 0 {
			c.role, c.implies = entityRole, types[i]
		}
	}
	return c
}

// squash reduces "User ID" and "user_id" alike to "userid".
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// columns are a table's columns, in order.
type columns []column

// givenColumns reads the names of --columns, where a name that means nothing is a mistake.
func givenColumns(names []string, opts Options) (columns, error) {
	cs := make(columns, len(names))
	for i, name := range names {
		if cs[i] = nameColumn(name, opts.Types); cs[i].role == skipped && strings.TrimSpace(name) != string(skipped) {
			return nil, fmt.Errorf("%.80q is not a column; the columns are kind, userId, entityType, entityId, createdAt and reaction, and - skips one", name)
		}
	}
	if first, second, found := cs.rivals(); found {
		return nil, fmt.Errorf("both %.80q and %.80q could be %s", cs[first].name, cs[second].name, cs[first].role)
	}
	return cs, nil
}

// index is the place of the column with this role, or -1.
func (cs columns) index(r role) int {
	return slices.IndexFunc(cs, func(c column) bool { return c.role == r })
}

func (cs columns) has(r role) bool { return cs.index(r) >= 0 }

// areExported reports whether the header is the one that a Writer writes. Quotes then mean that a cell is one id.
func (cs columns) areExported() bool {
	return len(cs) >= 5 && slices.EqualFunc(cs[:5], []role{kindRole, userRole, typeRole, entityRole, timeRole},
		func(c column, r role) bool { return c.title == string(r) })
}

// rivals finds two columns with one role.
func (cs columns) rivals() (first, second int, found bool) {
	for i, c := range cs {
		if first := cs.index(c.role); c.role != skipped && first != i {
			return first, i, true
		}
	}
	return 0, 0, false
}

// find returns the column that a flag means: by the header's name, by the name in --columns, by
// its role, or by its place, counted from 1.
func (cs columns) find(name string) (int, error) {
	key := squash(name)
	for _, matches := range []func(column) bool{
		func(c column) bool { return c.title == name },
		func(c column) bool { return squash(c.title) == key },
		func(c column) bool { return squash(c.name) == key },
		func(c column) bool { return squash(string(c.role)) == key },
	} {
		if i := slices.IndexFunc(cs, matches); i >= 0 && key != "" {
			return i, nil
		}
	}
	if place, err := strconv.Atoi(name); err == nil && place >= 1 && place <= len(cs) {
		return place - 1, nil
	}
	labels := make([]string, len(cs))
	for i := range cs {
		labels[i] = cs.label(i)
	}
	return 0, fmt.Errorf("%.80q is not a column; the file has %.1000s", name, strings.Join(labels, ", "))
}

// label is what a message calls a column.
func (cs columns) label(i int) string {
	if cs[i].title == "" {
		return fmt.Sprintf("column %d", i+1)
	}
	return fmt.Sprintf("%.80q", cs[i].title)
}
