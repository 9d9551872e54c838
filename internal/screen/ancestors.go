package screen

import "socialsvc/internal/social"

// ancestorKey names a fetch that several entities can share.
type ancestorKey struct {
	viewer social.Viewer
	ref    string
	depth  int
	want   Want
}

// Parent is Entity for one whose children may be among those asked for in the same round trip. They then share its fetch.
func (s *Screen) Parent(e social.Entity) *Entity {
	return s.beginAncestor(ancestorKey{viewer: s.Viewer, ref: e.Ref(), depth: 1}, e)
}

// askForParent gives an entity whose record has been read the fetch of its parent, if that matters. It follows a chain
// one step further than is allowed, since that step may be what was asked for with Parent.
func (e *Entity) askForParent(s *Screen) {
	isNeeded := e.Record.Parent != "" && !e.Record.IsDeleted() && !e.Viewer.Backend && e.want&onlyRecord == 0
	if !isNeeded || e.depth > social.MaxAncestors {
		return
	}
	key := ancestorKey{viewer: e.Viewer, ref: e.Record.Parent, depth: e.depth + 1, want: e.want & Rank}
	e.parent = s.ancestors[key]
	if e.parent == nil || e.parent.round < e.round { // An earlier one may be from before it was hidden and got this child.
		e.parent = s.beginAncestor(key, social.EntityOfRef(key.ref))
	}
	e.Parent = &e.parent.Facts
}

func (s *Screen) beginAncestor(key ancestorKey, entity social.Entity) *Entity {
	e := &Entity{depth: key.depth}
	s.begin(e, key.viewer, entity, key.want)
	if s.ancestors == nil {
		s.ancestors = map[ancestorKey]*Entity{}
	}
	s.ancestors[key] = e
	return e
}
