package social

// State is an entity's counts and one user's own edges to it, as that user may see them, at one version.
// A reply about one kind of edge fills in only that kind, and the one that it can replace.
type State struct {
	Entity  Entity
	Version Stamp
	Hidden  bool // whether the counts are withheld, and so zero
	Deleted bool // and then also Hidden

	Counts
	Reactions map[string]int64 // the count of each one in use; nil if there is none
	OwnEdges
}

// Counts are the numbers that an entity shows. What is declared here is withheld from outsiders and sent to live
// connections, with no other change.
type Counts struct {
	LikeCount     int64
	DislikeCount  int64
	FollowerCount int64
	RepostCount   int64
	ChildCount    int64 // the length of its own timeline, unless it is a user
}

// OwnEdges are one user's edges to an entity.
type OwnEdges struct {
	HasLiked     bool
	HasDisliked  bool
	HasFollowed  bool
	HasRequested bool
	HasReposted  bool
	Reaction     string
}

// AddReaction adds a reaction's count, unless that is zero.
func (s *State) AddReaction(reaction string, count int64) {
	if count == 0 {
		return
	}
	if s.Reactions == nil {
		s.Reactions = map[string]int64{}
	}
	s.Reactions[reaction] = count
}

// ClearCounts leaves only the user's own edges.
func (s *State) ClearCounts() {
	s.Counts = Counts{}
	s.Reactions = nil
}
