package transfer

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// layout is a kind of key that hand-made follow and like code commonly has.
type layout struct {
	stem, rest string // of its name; rest has ID and TYPE where they stand
	kind       social.Kind
	typeName   string // of its entities, if its name has no TYPE
	isUsers    bool   // whether ID is a user and the members are entities, not the other way round
}

// counterStem also names strings: counters of the likes that a user has received.
const counterStem = "like:user:"

var layouts = []layout{
	{"follow:fans:", "TYPE:ID", "follow", "", false},
	{"follower:", "TYPE:ID", "follow", "", false},
	{"follow:target:", "ID:TYPE", "follow", "", true},
	{"followee:", "ID:TYPE", "follow", "", true},
	{"follows:", "ID", "follow", "user", true},
	{"like:entity:", "TYPE:ID", "like", "", false},
	{"blog:liked:", "ID", "like", "post", false},
	{counterStem, "ID", "like", "post", false},
}

// plainID leaves out what a client's serializer makes of an id, such as "7" in quotes.
var plainID = regexp.MustCompile(`^[\w-]{1,255}$`)

// foreignKey is a key that starts as one of the layouts does.
type foreignKey struct {
	layout
	name string
}

func (k foreignKey) fault(err error) Item { return Item{Key: k.name, Row: edgelist.Row{Fault: err}} }

// recognise returns the zero key for a name of no known layout.
func recognise(name string) foreignKey {
	for _, l := range layouts {
		if strings.HasPrefix(name, l.stem) {
			return foreignKey{l, name}
		}
	}
	return foreignKey{}
}

// edges reads the key's name, and returns what turns a member into an edge. TYPE is one of the
// default codes, whatever code the store has for that type.
func (k foreignKey) edges(types social.Types) (func(member social.ID) social.Edge, error) {
	id, code := strings.TrimPrefix(k.name, k.stem), k.typeName
	switch k.rest {
	case "TYPE:ID":
		code, id, _ = strings.Cut(id, ":")
	case "ID:TYPE":
		id, code, _ = strings.Cut(id, ":")
	}
	if !plainID.MatchString(id) {
		return nil, fmt.Errorf("its name is not %s%s with a plain id", k.stem, k.rest)
	}
	t, err := social.DefaultTypes().Find(code)
	if err == nil {
		t, err = types.Find(t.Name)
	}
	return func(member social.ID) social.Edge {
		if k.isUsers {
			return social.Edge{Kind: k.kind, User: social.ID(id), Entity: social.Entity{Type: t, ID: member}}
		}
		return social.Edge{Kind: k.kind, User: member, Entity: social.Entity{Type: t, ID: social.ID(id)}}
	}, err
}

var errNotPlain = errors.New("is not a plain id; if a serializer wrote it, put the edges in a CSV file instead")

// parseScore reads Unix milliseconds.
func parseScore(score string) (social.Stamp, error) {
	millis, err := strconv.ParseFloat(score, 64)
	if micros := math.Round(millis * 1000); err == nil && micros >= 0 && micros <= float64(social.MaxStamp) {
		return social.Stamp(micros), nil
	}
	return 0, fmt.Errorf("has the score %s, which is not a time in Unix milliseconds", score)
}
