package follow

import (
	"socialsvc/internal/edge"
	"socialsvc/internal/social"
)

// CanPassLimit reports whether one user's changes must be made one at a time to keep to the most that
// a user may follow. With several partitions, follows that are made together do not count each other.
// Like a follow, it goes ahead while the user's partition is down.
func (s *Service) CanPassLimit(user social.ID, changes []*edge.Change) bool {
	var follows int64
	for _, c := range changes {
		if c.Err == nil && c.Kind == Follow && c.Action == edge.Add && c.Entity.Type.IsUser() {
			follows++
		}
	}
	limit, _ := s.edges.Kind(Follow).Settings["limit"].(int64)
	if follows < 2 || limit == 0 || len(s.edges.Partitions) == 1 {
		return false
	}
	for _, kind := range []social.Kind{Follow, Request} {
		page, err := s.edges.Page(s.edges.MirrorOf(kind, user, s.edges.Types.User(user).Type), social.PageRequest{})
		if err != nil {
			return false
		}
		follows += page.Total
	}
	return follows > limit
}
