package edge

import (
	"slices"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// Kind is the one declaration of a kind of edge. With only a Name, it is a plain kind: it has both
// halves and events, and deletion, check, export, import and the relay cover it.
type Kind struct {
	social.KindInfo
	// Counted kinds give the entity's count in their events.
	Counted bool
	// A Rare kind is not looked for in a partition that has never held one.
	Rare bool
	// Partner is the kind that a user can have in place of this one, but never beside it. A change to
	// one is answered with both.
	Partner social.Kind
	// Forbids says that an edge of this kind can refuse later edges, so an import keeps it in its place.
	Forbids bool

	// Rules decide its changes, and Derived is kept in step with its edges. kinds.lua lists the hooks.
	Rules   Part
	Derived []Part
	// Settings are constants for its rules, as edge.kind.settings.
	Settings map[string]any

	// Prepare refuses a change that is wrong whatever the store holds, and may normalize its value.
	Prepare func(*Change) error
	// Explain puts a refusal by its rules into words, or returns nil.
	Explain func(social.Edge, social.Code) error
	// Spell gives a stored value as replies write it.
	Spell func(stored string) string

	// HomeReaders says who may list the users of an entity of a type, and MirrorReaders who may list a
	// user's entities of a type. If nil, they are the backend, and that user.
	HomeReaders, MirrorReaders func(social.Type) Readers
}

// Readers are those who may read a list. The backend always may.
type Readers int

// The readers.
const (
	Backend  Readers = iota
	Owner            // of the entity; a user owns itself
	Insiders         // whoever may see the entity, or the user, whose list it is
)

// Part is rules, or state that is kept beside edges. It may also be a check.Verifier or a deletion.Purger.
type Part interface {
	// Hooks returns its Lua module. The relay gives it the messages whose topic is the module's name.
	Hooks() *runner.Module
}

// Lua is a Part that is only a module.
type Lua struct{ Module *runner.Module }

// Hooks returns the module.
func (l Lua) Hooks() *runner.Module { return l.Module }

// Table is every kind of edge that a program has, in the order of an export.
type Table struct {
	Kinds []*Kind
	// Others are the parts that follow no edges, only deletions or messages.
	Others []Part
}

// Watch has a part told of the changes to edges of some kinds.
func (t *Table) Watch(part Part, kinds ...social.Kind) {
	for _, name := range kinds {
		kind := t.Kind(name)
		kind.Derived = append(kind.Derived, part)
	}
}

// Kind returns the kind of that name, or nil.
func (t *Table) Kind(name social.Kind) *Kind {
	for _, kind := range t.Kinds {
		if kind.Name == name {
			return kind
		}
	}
	return nil
}

// Info describes the kinds to readers of files and requests.
func (t *Table) Info() social.Kinds {
	info := make(social.Kinds, len(t.Kinds))
	for i, kind := range t.Kinds {
		info[i] = kind.KindInfo
	}
	return info
}

// Parts returns one part for each module: all the rules, and then what is derived.
func (t *Table) Parts() (parts []Part) {
	var rules, derived []Part
	for _, kind := range t.Kinds {
		rules, derived = append(rules, kind.Rules), append(derived, kind.Derived...)
	}
	for _, part := range slices.Concat(rules, derived, t.Others) {
		if part != nil && !slices.ContainsFunc(parts, func(other Part) bool { return other.Hooks() == part.Hooks() }) {
			parts = append(parts, part)
		}
	}
	return parts
}

// supply hands the table to Lua.
func (t *Table) supply(r *runner.Runner) {
	kinds, kindNames := map[string]any{}, []any{}
	for _, kind := range t.Kinds {
		declared, hooks := map[string]any{"name": string(kind.Name), "batches": []any{}}, []any{}
		for name, is := range map[string]bool{"rare": kind.Rare, "valued": kind.Valued, "forbids": kind.Forbids} {
			if is {
				declared[name] = true
			}
		}
		if kind.Rules != nil {
			declared["rules"], hooks = kind.Rules.Hooks().Name, append(hooks, kind.Rules.Hooks().Name)
		}
		for _, part := range kind.Derived {
			hooks = append(hooks, part.Hooks().Name)
		}
		if kind.Partner != "" {
			declared["partner"], declared["rarePartner"] = string(kind.Partner), t.Kind(kind.Partner).Rare
		}
		if kind.Settings != nil {
			declared["settings"] = kind.Settings
		}
		declared["hooks"], kinds[string(kind.Name)], kindNames = hooks, declared, append(kindNames, string(kind.Name))
	}
	modules, names := []*runner.Module{MarkerModule, ValuesModule}, []any{}
	for _, part := range t.Parts() {
		modules = append(modules, part.Hooks())
	}
	for _, m := range modules {
		names = append(names, m.Name)
	}
	r.Supply(declaredModule, runner.Lookup(kinds))
	r.Supply(partsModule, map[string]any{"kinds": kindNames, "modules": names}, modules...)
}

// Targets returns those of some types that the kind's edges can lead to.
func (k *Kind) Targets(types social.Types) social.Types {
	if k.UsersOnly {
		return social.Types{types.User("").Type}
	}
	return types
}

// Spelled returns a stored value as replies write it.
func (k *Kind) Spelled(stored string) string {
	if k.Spell == nil || stored == "" {
		return stored
	}
	return k.Spell(stored)
}
