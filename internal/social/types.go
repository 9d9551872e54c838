package social

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// DefaultTypes are the entity types of a store that was given no others.
func DefaultTypes() Types {
	return Types{{"post", "1"}, {"comment", "2"}, {userName, defaultUserCode}, {"question", "4"}}
}

const (
	userName        = "user"
	defaultUserCode = "3"
)

var typePattern = regexp.MustCompile(`^([a-z][a-z0-9_-]{0,63})\s*=\s*(0|[1-9][0-9]{0,8})$`)

// Type is a kind of entity. Replies give its name, and keys hold its code, a decimal number.
type Type struct {
	Name string
	Code string
}

// IsUser reports whether entities of this type are users.
func (t Type) IsUser() bool { return t.Name == userName }

// Types is a set of entity types in the order of their codes.
type Types []Type

// ParseTypes reads a list such as "post=1,user=3".
func ParseTypes(list string) (Types, error) {
	var types Types
	for item := range strings.SplitSeq(list, ",") {
		match := typePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(item)))
		if match == nil {
			return nil, fmt.Errorf("the entity type %q is not name=code, such as post=1", item)
		}
		var err error
		if types, err = types.With(Type{Name: match[1], Code: match[2]}); err != nil {
			return nil, err
		}
	}
	return types, nil
}

// With returns the set with more types. A name keeps its code, and a code its name.
func (ts Types) With(more ...Type) (Types, error) {
	all := slices.Clone(ts)
	for _, added := range more {
		i := slices.IndexFunc(all, func(t Type) bool { return t.Name == added.Name || t.Code == added.Code })
		switch {
		case i < 0:
			all = append(all, added)
		case all[i] != added:
			return nil, fmt.Errorf("the entity type %s=%s conflicts with %s=%s", added.Name, added.Code, all[i].Name, all[i].Code)
		}
	}
	slices.SortFunc(all, func(a, b Type) int {
		return cmp.Or(cmp.Compare(len(a.Code), len(b.Code)), cmp.Compare(a.Code, b.Code))
	})
	return all, nil
}

// WithUser returns the set with the user type, under its usual code unless it has one already.
func (ts Types) WithUser() (Types, error) {
	if slices.ContainsFunc(ts, Type.IsUser) {
		return ts, nil
	}
	return ts.With(Type{Name: userName, Code: defaultUserCode})
}

// Find returns the type with this name, in any letter case, or this code.
func (ts Types) Find(nameOrCode string) (Type, error) {
	for _, t := range ts {
		if t.Code == nameOrCode || strings.EqualFold(t.Name, nameOrCode) {
			return t, nil
		}
	}
	return Type{}, Errorf(UnknownEntityType, "%.80q is not an entity type; the types are %s, and --entity-types adds more", nameOrCode, ts)
}

// Entity checks a type and an id from outside.
func (ts Types) Entity(nameOrCode, id string) (Entity, error) {
	t, err := ts.Find(nameOrCode)
	if err != nil {
		return Entity{}, err
	}
	checked, err := ParseID(id)
	return Entity{Type: t, ID: checked}, err
}

// ParseRef reads an entity written as TYPE:ID, which splits at its first colon.
func (ts Types) ParseRef(ref string) (Entity, error) {
	nameOrCode, id, found := strings.Cut(ref, ":")
	if !found {
		return Entity{}, Errorf(InvalidRequest, "the entity %.80q is not type:id, such as post:42", ref)
	}
	return ts.Entity(nameOrCode, id)
}

// UserType returns the type of users. The set must have it, as a store's always does.
func (ts Types) UserType() Type { return ts[slices.IndexFunc(ts, Type.IsUser)] }

// User returns a user as an entity.
func (ts Types) User(id ID) Entity { return Entity{Type: ts.UserType(), ID: id} }

// String gives the list that ParseTypes reads.
func (ts Types) String() string {
	items := make([]string, len(ts))
	for i, t := range ts {
		items[i] = t.Name + "=" + t.Code
	}
	return strings.Join(items, ",")
}
