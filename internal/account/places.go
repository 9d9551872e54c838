package account

import (
	"context"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var errUnpublishedChild = social.Errorf(social.InvalidRequest, "an entity with a parent is always published, so its publishedAt cannot be null")

// checkPlaces refuses a parent or topics that are wrong whatever the store holds.
func (u EntityUpdate) checkPlaces(e social.Entity, types social.Types) error {
	parent, places := updated("", u.Parent), updated("", u.Topics).All()
	if len(places) > social.MaxTopics {
		return social.Errorf(social.InvalidRequest, "an entity has at most %d topics, not %d", social.MaxTopics, len(places))
	}
	if parent != "" && updated(1, u.PublishedAt) == 0 {
		return errUnpublishedChild
	}
	if parent != "" {
		places = append(places, parent)
	}
	for _, place := range places {
		switch {
		case e.Type.IsUser():
			return social.Errorf(social.InvalidRequest, "a user takes no parent and no topics")
		case social.EntityOfRef(place).Type.Code == types.UserType().Code:
			return social.Errorf(social.InvalidRequest, "a user cannot be a parent or a topic; name an author in ownerId")
		case place == e.Ref():
			return social.Errorf(social.InvalidRequest, "%s cannot be its own parent or topic", e)
		}
	}
	return nil
}

// planPlaces adds to a write what its entity's places need, or refuses them.
func (s *Service) planPlaces(ctx context.Context, w *entityWrite, update EntityUpdate) error {
	if w.after.Parent != "" && updated(1, update.PublishedAt) == 0 && !update.Unchecked {
		return errUnpublishedChild
	}
	if updated("", update.Parent) != "" && !update.Unchecked {
		if err := s.checkAncestors(ctx, w, s.Store.Records); err != nil {
			return err
		}
	}
	users := s.Store.Types.UserType()
	if w.after.Places(users) == nil {
		w.after.ArrivedAt = 0
	} else if w.before.Places(users) == nil {
		w.after.ArrivedAt = social.Pending
	}
	if w.after == w.before || !w.after.HasRankedPlace() {
		return nil
	}
	var reads store.Reads
	score := graph.ReadScore(&reads, s.Store.PartitionOf(w.entity), w.entity)
	err := s.Store.Read(ctx, &reads)
	w.score = score.Val()
	return err
}

// checkAncestors refuses a parent that does not exist, or that makes too long a chain or a circle.
func (s *Service) checkAncestors(ctx context.Context, w *entityWrite, read func(context.Context, ...social.Entity) ([]social.Record, error)) error {
	for ref, count := w.after.Parent, 1; ref != ""; count++ {
		if ref == w.entity.Ref() {
			return social.Errorf(social.TooDeep, "that parent would make %s its own ancestor", w.entity)
		}
		if count > social.MaxAncestors {
			return social.Errorf(social.TooDeep, "that parent would give %s more than %d ancestors", w.entity, social.MaxAncestors)
		}
		ancestor, err := s.Store.Named(ctx, ref)
		if err != nil {
			return err
		}
		records, err := read(ctx, ancestor)
		switch {
		case err != nil:
			return err
		case count == 1 && records[0].IsDeleted():
			return social.Errorf(social.Deleted, "the parent %s has been deleted", ancestor)
		case count == 1 && records[0].Status == social.StatusUnknown:
			return social.Errorf(social.NotFound, "the parent %s is not registered", ancestor)
		}
		w.basis.Add(store.RecordOf(ancestor))
		ref = records[0].Parent
	}
	return nil
}
