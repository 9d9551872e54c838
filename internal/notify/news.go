package notify

import (
	"cmp"
	"slices"
	"strings"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// typeErase marks a newsItem that removes a row, or one actor from it. Its subject is the row's key.
const typeErase = "erase"

// newsItem is one piece of news for an inbox, such as one like, or else an erasure. It comes from the log, or from
// store.WaitingNews, where it has its first five fields joined by tabs.
type newsItem struct {
	stamp   social.Stamp
	rowType string
	user    social.ID // whose inbox it is for
	subject string    // TYPE:ID
	actor   social.ID

	isOfUser bool // whether the subject is a user
	source   *events.Segment
	waiting  bool // whether it came from store.WaitingNews
}

func (item newsItem) String() string {
	return strings.Join([]string{store.Number(item.stamp), item.rowType, string(item.user), item.subject, string(item.actor)}, "\t")
}

// parseNewsItem reads what String wrote. It is false for anything else.
func parseNewsItem(stored string, users social.Type) (item newsItem, ok bool) {
	fields := social.Fields(stored)
	item.stamp = fields.Stamp()
	item.rowType = fields.Text()
	item.user = social.ID(fields.Text())
	item.subject = fields.Text()
	item.actor = social.ID(fields.Text())
	item.isOfUser = isUserRef(item.subject, users)
	return item, item.String() == stored
}

func (item newsItem) row() rowID {
	if item.rowType == typeErase {
		return rowID{item.user, item.subject}
	}
	return rowFor(item.user, item.rowType, item.subject, item.isOfUser, item.stamp)
}

func isUserRef(ref string, users social.Type) bool { return strings.HasPrefix(ref, users.Code+":") }

// Erasures returns the members of store.WaitingNews that remove an entity's rows from its former owner's inbox, with line
// feeds between them.
func Erasures(owner social.ID, e social.Entity, stamp string) string {
	var members []string
	for _, id := range ownersRows(owner, e) {
		members = append(members, strings.Join([]string{stamp, typeErase, string(owner), id.key, ""}, "\t"))
	}
	return strings.Join(members, "\n")
}

// newsOf returns the items that an event makes, if any.
func newsOf(e events.Entry, users social.Type) []newsItem {
	isOfUser := isUserRef(e.Entity, users)
	toOwner := func(rowType string) newsItem {
		return newsItem{stamp: e.Stamp, rowType: rowType, user: e.Owner, subject: e.Entity, actor: e.User, isOfUser: isOfUser}
	}
	switch {
	case e.Owner == e.User:
	case e.Type == "follow.created" && e.Reason == "accepted":
		accepted := newsItem{stamp: e.Stamp, rowType: typeAccepted, user: e.User, subject: e.Entity, actor: e.Owner, isOfUser: isOfUser}
		if e.WentPublic { // The followed user has not seen this follower.
			return []newsItem{accepted, toOwner(typeFollow)}
		}
		return []newsItem{accepted}
	case e.Owner == "":
	case strings.HasSuffix(e.Type, ".created") && ringsOwner(e.Kind(), isOfUser):
		return []newsItem{toOwner(string(e.Kind()))}
	case e.Type == "request.deleted" && (e.Reason == "accepted" || e.Reason == events.ReasonDropped): // Either way, asking again is news.
		return []newsItem{toOwner(requestAccepted)}
	case e.Type == "request.deleted" && (e.Reason == "removed" || e.Reason == "block"):
		return []newsItem{toOwner(requestRejected)}
	}
	return nil
}

// rowNews is the items that one round has for one row.
type rowNews struct {
	rowID
	items []newsItem // oldest first
	// latest has the last item of each of the newest 50 actors, in the order of their first items, and earlier has the
	// other actors'. Only the latest are delivered, which bounds a row's cost, unless none of them is news.
	// Every request counts, so the request row has all its items in latest, and a rowNews for each 50.
	latest, earlier []newsItem
}

// stepBack makes the 50 actors before the latest ones the latest.
func (n *rowNews) stepBack() {
	excess := max(0, len(n.earlier)-rememberedActors)
	n.latest = n.earlier[excess:]
	n.earlier = n.earlier[:excess]
}

// groupByRow gathers items by row. The row whose last actor came latest is last.
func groupByRow(items []newsItem) (all []*rowNews) {
	type actor struct {
		*rowNews
		id social.ID
	}
	rows := map[rowID]*rowNews{}
	places := map[actor]int{}
	order := map[*rowNews]social.Stamp{}
	for _, item := range items {
		id := item.row()
		n := rows[id]
		isRequest := id.rowType() == typeRequest
		if n == nil || isRequest && len(n.items) == rememberedActors {
			n = &rowNews{rowID: id}
			rows[id] = n
			all = append(all, n)
		}
		n.items = append(n.items, item)
		if i, acted := places[actor{n, item.actor}]; acted && !isRequest {
			n.earlier[i] = item
		} else {
			places[actor{n, item.actor}] = len(n.earlier)
			n.earlier = append(n.earlier, item)
			order[n] = item.stamp
		}
	}
	for _, n := range all {
		n.stepBack()
	}
	slices.SortStableFunc(all, func(a, b *rowNews) int { return cmp.Compare(order[a], order[b]) })
	return all
}
