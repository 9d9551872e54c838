package edgelist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"socialsvc/internal/social"
)

// Loose names give a column a role only in a header that lacks the usual ones, and only if no other
// column has the same claim.
var (
	looseUser = regexp.MustCompile(`^(user|username|account|member|person|profile|customer|actor|voter|reactor|disliker|muter|requester|sender|` +
		`subscriber|fan|source|src|from|fromnode|(followed|liked)by)(user|account)?(id)?$`)
	looseFollowee = regexp.MustCompile(`^((follows|following|followed|leader|friend|blocked|muted|mutee|requested|requestee|receiver|recipient|addressee)` +
		`(user|account)?(id)?|(target|to)account(id)?|accountaddress)$`)
	looseEntity = regexp.MustCompile(`^(target|to|dst|entity|item|object)$|^(to|dst|tonode)id$`)

	// notAnEntity matches what stands before "id" in a row's own key, or in a second name for the one who acts.
	notAnEntity = regexp.MustCompile(`^(uu|gu|row|edge|like|dislike|vote|follow|block|mute|request|reaction|bookmark|favou?rite|event|tenant|session)$|` +
		`by|follower|^from|^source|type$`)
)

func isLooseName(key string, types social.Types) bool {
	return typeCalled(types, key) != social.Type{} || looseUser.MatchString(key) || looseFollowee.MatchString(key) || looseEntity.MatchString(key)
}

// only returns the one column without a role whose name passes a test, or -1.
func (cs columns) only(test func(key string) bool) int {
	found := -1
	for i, c := range cs {
		if c.role == skipped && test(squash(c.name)) {
			if found >= 0 {
				return -1
			}
			found = i
		}
	}
	return found
}

// useLooseNames gives out the roles of ids that are still free. It fails for a column such as
// photo_id when nothing says of which type its ids are.
func (cs columns) useLooseNames(opts Options) error {
	if i := cs.only(looseUser.MatchString); i >= 0 && !cs.has(userRole) {
		cs[i].role = userRole
	}
	if cs.has(entityRole) {
		return nil
	}
	typeColumn := func(key string) int {
		return cs.only(func(other string) bool { return other == strings.TrimSuffix(key, "id")+"type" })
	}
	isOtherID := func(key string) bool {
		stem, found := strings.CutSuffix(key, "id")
		return found && stem != "" && !notAnEntity.MatchString(stem) && !looseUser.MatchString(key) &&
			slices.ContainsFunc(cs, func(c column) bool { return squash(c.name) == key && idLikeName.MatchString(c.name) })
	}
	if i := cs.only(func(key string) bool { return isOtherID(key) && typeColumn(key) >= 0 }); i >= 0 && !cs.has(typeRole) {
		cs[typeColumn(squash(cs[i].name))].role, cs[i].role = typeRole, entityRole
		return nil
	}
	i := cs.only(func(key string) bool {
		return isOtherID(key) || isLooseName(key, opts.Types) && !looseUser.MatchString(key)
	})
	if i < 0 {
		return nil
	}
	key := squash(cs[i].name)
	switch named, err := opts.Types.Find(key); {
	case err == nil:
		cs[i].implies = named
	case looseFollowee.MatchString(key):
		cs[i].implies = opts.Types.UserType()
	case !looseEntity.MatchString(key) && opts.TypeFor(opts.kind) == social.Type{} && !cs.has(typeRole):
		return notAType(cs[i].name, strings.TrimSuffix(key, "id"), opts.Types)
	}
	cs[i].role = entityRole
	return nil
}

func notAType(column, name string, types social.Types) error {
	advice := fmt.Sprintf("read its ids as one of %s with --type TYPE", types)
	if list := withType(types, name); list != "" {
		advice = fmt.Sprintf("add it with --entity-types %s, or %s", list, advice)
	}
	return fmt.Errorf("%.80q is not a type here, so the column %.80q is not understood; %s", name, column, advice)
}
