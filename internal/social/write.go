package social

// Besides a user's Tap, an edge is written by an Import and by a Removal.

// Import is an edge from a file or from another store. It logs no event, and no limit, audience or suspension stops
// it. The repository of its kind sets its Outcome or its Err.
type Import struct {
	Edge
	Time     Stamp
	Reaction *string // as in a Tap
	// Timed is whether Time is the edge's own, and not the present. Of a user's likes and dislikes of one entity, the
	// latest then wins.
	Timed bool
	// Exported lets it give an entity all the reactions that it had in another store, however many.
	Exported bool
	// IgnoresBlocks admits a like, dislike or repost that is older than a block between its user and the owner.
	IgnoresBlocks bool

	Outcome Outcome
	Err     error
}

// Outcome is what became of an Import that was not refused.
type Outcome int

// The outcomes.
const (
	AlreadyThere Outcome = iota
	Created
	Replaced // a like or dislike took the place of its opposite
	Older    // the user has a later like or dislike, so nothing changed
)

// Removal ends an edge for someone else than its user. The repository of its kind sets Removed or Err.
type Removal struct {
	Edge
	Reason   string   // as its event gives it
	Deletion Deletion // that it is a step of, if any
	NoEvent  bool

	Removed bool
	Err     error
}

// Deletion names one deletion. A step of it does nothing once the entity has been restored.
type Deletion struct {
	Entity Entity
	At     Stamp
	// Until is set in the place of At if a deletion and the restore after it were both lost. It is the stamp of the restore,
	// and only edges from before it are removed.
	Until Stamp
}

// IsZero reports whether it names none.
func (d Deletion) IsZero() bool { return d == Deletion{} }

// Spares reports whether an edge of some time is newer than the deletion.
func (d Deletion) Spares(at Stamp) bool { return d.Until != 0 && at > d.Until }

// Write is a *Tap, an *Import or a *Removal.
type Write interface {
	Target() Edge
	Failure() error
	Fail(error)
}

// Target returns the edge itself, and so that of any write which embeds it.
func (e Edge) Target() Edge { return e }

// Failure returns Err.
func (t *Tap) Failure() error { return t.Err }

// Fail sets Err.
func (t *Tap) Fail(err error) { t.Err = err }

// Failure returns Err.
func (i *Import) Failure() error { return i.Err }

// Fail sets Err.
func (i *Import) Fail(err error) { i.Err = err }

// Failure returns Err.
func (r *Removal) Failure() error { return r.Err }

// Fail sets Err.
func (r *Removal) Fail(err error) { r.Err = err }

// FirstFailure returns the Err of the first of some writes that has one.
func FirstFailure[W Write](writes []W) error {
	for _, w := range writes {
		if err := w.Failure(); err != nil {
			return err
		}
	}
	return nil
}

// RefuseReaction is for a write of any kind of edge but a like. It fails if the write has a reaction.
func RefuseReaction(kind Kind, reaction *string) error {
	if reaction != nil && *reaction != "" {
		return Errorf(InvalidRequest, "a %s carries no reaction", kind)
	}
	return nil
}
