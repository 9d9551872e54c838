package transfer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// illegible stands for the subject of a line of which not even the kind could be read.
var illegible = social.Entity{Type: social.Type{Code: "?"}}

// heldBack keeps out the items that a refused line may have been meant to hide.
type heldBack struct {
	types social.Types
	// lines has the refused line of each TYPE:ID. A type or an id that could not be read is empty, and matches any.
	lines map[string]int
}

// add notes a refused item. Of the edges, only a block hides anything: it is a setting of its user's.
func (h heldBack) add(item Item) {
	subject := item.Entity
	if item.Kind == social.Block && item.User != "" {
		subject = h.types.User(item.User)
	} else if item.isEdge() || item.Kind == settingsKind {
		return
	}
	h.lines[subject.Ref()] = cmp.Or(h.lines[subject.Ref()], h.cause(item), item.Line)
}

// screen gives an item a Fault if it is held back, and reports whether it is to be written.
func (h heldBack) screen(item *Item) bool {
	if line := h.cause(*item); line != 0 && item.Fault == nil {
		item.Fault = fmt.Errorf("held back, because line %d was refused, and may have been meant to hide it", line)
	}
	if item.Fault != nil {
		h.add(*item)
	}
	return item.Fault == nil
}

// cause returns the refused line that an item depends on, or 0.
func (h heldBack) cause(item Item) int {
	if len(h.lines) == 0 {
		return 0
	}
	switch item.Kind {
	case userKind, deletionKind, settingsKind, social.Block, social.Mute: // These show nothing.
		return 0
	case entityKind:
		return cmp.Or(h.of(item.Entity), h.of(h.types.User(item.Record.Owner)), h.of(social.EntityOfRef(item.Record.Parent)), h.lines[illegible.Ref()])
	case social.Request:
		return cmp.Or(h.of(item.Entity), h.of(h.types.User(item.User)), h.lines[illegible.Ref()])
	case social.Like, social.Dislike:
		return h.of(item.Entity)
	}
	return cmp.Or(h.of(item.Entity), h.of(h.types.User(item.User))) // A private user's own lists are hidden too.
}

func (h heldBack) of(e social.Entity) int {
	switch {
	case e.ID == "":
		return 0
	case e.Type.IsUser():
		return cmp.Or(h.lines[e.Ref()], h.lines[e.Type.Code+":"])
	}
	return cmp.Or(h.lines[e.Ref()], h.lines[e.Type.Code+":"], h.lines[":"+string(e.ID)], h.lines[":"])
}

// namingField matches a field that says what a line is about, if its value is whole.
var namingField = regexp.MustCompile(`(?i)"(kind|userId|entityType|entityId)"\s*:\s*("(?:[^"\\]|\\.)*"|-?\d+)\s*[,}]`)

// salvage reads what it can of the kind and the ids of a line that has a fault.
func salvage(text string, options edgelist.Options) Item {
	fields := map[string]string{}
	for _, match := range namingField.FindAllStringSubmatch(text, -1) {
		name := strings.ToLower(match[1])
		if _, isRepeat := fields[name]; isRepeat { // Two lines have run together.
			return newItem(userKind, illegible)
		}
		if value, ok := social.JSONText([]byte(match[2])); ok {
			fields[name] = value
		}
	}
	kind := cmp.Or(social.Kind(strings.ToLower(fields["kind"])), options.Kind)
	user, _ := social.ParseID(fields["userid"]) // Each of these is empty if it is not valid.
	id, _ := social.ParseID(fields["entityid"])
	entityType, _ := options.Types.Find(fields["entitytype"])
	edge, _ := options.Kinds.Find(string(kind))

	switch {
	case entityType.IsUser() && edge.Name == "" && user == "":
		return newItem(userKind, options.Types.User(id))
	case kind == entityKind, kind == deletionKind, edge.Name == "" && user == "" && id != "":
		return newItem(entityKind, social.Entity{Type: entityType, ID: id})
	case edge.Name != "", kind == settingsKind, kind != userKind && id != "", !strings.ContainsAny(text, `{"`):
		return Item{Row: edgelist.Row{Edge: social.Edge{Kind: edge.Name, User: user}}}
	case kind == userKind, user != "":
		return newItem(userKind, options.Types.User(user))
	}
	return newItem(userKind, illegible)
}
