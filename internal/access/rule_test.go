package access

import (
	"errors"
	"testing"

	"socialsvc/internal/social"
)

var (
	post = social.Entity{Type: social.Type{Name: "post", Code: "1"}, ID: "42"}
	ann  = social.DefaultTypes().User("ann")
	bob  = social.Viewer{User: "bob"}

	private     = social.Record{Private: true}
	deactivated = social.Record{Deactivated: true}
	deleted     = social.Record{Status: social.StatusDeleted}
	suspended   = social.Record{SuspendedUntil: social.MaxStamp}
)

// standing is how bob stands to ann.
type standing struct {
	owner                                     social.Record
	blocked, follows, isCloseFriend, isMember bool
}

// facts gives bob's Facts of an entity, with the edge that the rule asks for.
func (s standing) facts(e social.Entity, record social.Record) *Facts {
	f := &Facts{Viewer: bob, Entity: e, Record: record, Owner: s.owner, Blocked: s.blocked}
	f.HasTie = f.Tie() == social.Followers && s.follows || f.Tie() == social.CloseFriends && s.isCloseFriend || f.Tie() == social.Members && s.isMember
	return f
}

func (s standing) post(audience social.Audience) *Facts {
	return s.facts(post, social.Record{Owner: "ann", Audience: audience})
}

func (s standing) user() *Facts { return s.facts(ann, s.owner) }

func TestEachReasonInItsOrder(t *testing.T) {
	for name, c := range map[string]struct {
		*Facts
		reason  Reason
		refusal social.Code
	}{
		"no audience":                     {standing{}.post(""), Public, ""},
		"no audience, followed":           {standing{follows: true}.post(""), Public, ""},
		"a private owner":                 {standing{owner: private, isCloseFriend: true}.post(""), Private, social.Private},
		"a private owner, followed":       {standing{owner: private, follows: true}.post(""), Follower, ""},
		"public, of a private owner":      {standing{owner: private}.post(social.Public), Public, ""},
		"followers":                       {standing{}.post(social.Followers), Private, social.Private},
		"close friends, followed":         {standing{follows: true}.post(social.CloseFriends), Private, social.Private},
		"close friends, listed":           {standing{owner: private, isCloseFriend: true}.post(social.CloseFriends), CloseFriend, ""},
		"owner":                           {standing{follows: true, isCloseFriend: true}.post(social.OwnerOnly), Private, social.Private},
		"a deleted owner, still followed": {standing{owner: deleted, follows: true}.post(social.Followers), Private, social.Private},
		"blocked":                         {standing{blocked: true}.post(social.Public), Blocked, social.Blocked},
		"blocked, and private anyway":     {standing{blocked: true}.post(social.Followers), Blocked, social.Private},
		"deactivated and blocked":         {standing{owner: deactivated, blocked: true}.post(social.Public), Deactivated, social.Private},
		"their own, while deactivated":    {standing{owner: deactivated}.facts(post, social.Record{Owner: "bob"}), Owner, ""},
		"deleted":                         {standing{}.facts(post, social.Record{Status: social.StatusDeleted, Owner: "bob"}), Deleted, social.Deleted},
		"followers of no owner":           {standing{}.facts(post, social.Record{Audience: social.Followers}), Private, social.Private},
		"a private user":                  {standing{owner: private}.user(), Private, social.Private},
	} {
		refusal := social.CodeOf(Policy{}.MayRead(c.Facts, Insiders))
		if c.Reason() != c.reason || refusal != c.refusal {
			t.Errorf("%s: got %q and %q, want %q and %q", name, c.Reason(), refusal, c.reason, c.refusal)
		}
	}
}

// under gives some Facts a parent, which is registered unless it has been deleted.
func under(parent, child *Facts) *Facts {
	parent.Record.Status = max(parent.Record.Status, social.StatusRegistered)
	child.Record.Parent = "1:parent"
	child.Parent = parent
	return child
}

func chain(ancestors int) *Facts {
	f := standing{}.post("")
	for range ancestors {
		f = under(f, standing{}.post(""))
	}
	return f
}

func TestAChildIsSeenOnlyThroughItsParent(t *testing.T) {
	open, bobs := func() *Facts { return standing{}.post("") }, func() *Facts { return standing{}.facts(post, social.Record{Owner: "bob"}) }
	lost := under(open(), open())
	lost.Parent.Record = social.Record{}
	for name, c := range map[string]struct {
		*Facts
		reason     Reason
		byAncestor bool
		isRanked   bool
	}{
		"of a private user":       {under(open(), standing{owner: private}.post("")), Public, false, true},
		"with its own audience":   {under(open(), standing{}.post(social.Followers)), Private, false, false},
		"of a blocker":            {under(open(), standing{blocked: true}.post("")), Blocked, false, false},
		"under a blocker":         {under(under(standing{blocked: true}.post(""), open()), open()), Blocked, true, false},
		"under a private post":    {under(standing{owner: private}.post(""), standing{}.post(social.Public)), Private, true, false},
		"under a deleted post":    {under(standing{}.facts(post, deleted), open()), Deleted, true, false},
		"their own, under that":   {under(standing{}.facts(post, deleted), bobs()), Owner, false, false},
		"under their own, hidden": {under(under(standing{}.post(social.OwnerOnly), bobs()), open()), Private, true, false},
		"in their group":          {under(standing{isMember: true}.post(social.Members), open()), Public, false, false},
		"in another group":        {under(standing{follows: true}.post(social.Members), open()), Private, true, false},
		"under a lost record":     {lost, Unregistered, true, false},
		"whose parent is unread":  {standing{}.facts(post, social.Record{Parent: "1:parent"}), Private, false, false},
		"with six ancestors":      {chain(6), Public, false, true},
		"with seven":              {chain(7), Private, false, false},
	} {
		reason, by := c.Decide()
		if reason != c.reason || (by != c.Facts) != c.byAncestor || c.IsRanked() != c.isRanked || c.HidesCounts() == reason.CanView() {
			t.Errorf("%s: got %q, by an ancestor %t, ranked %t, hidden %t", name, reason, by != c.Facts, c.IsRanked(), c.HidesCounts())
		}
	}
}

func TestAnOwnerWhomAnAncestorRefusesCanAddNothing(t *testing.T) {
	for audience, want := range map[social.Audience]bool{social.Public: true, social.Members: false} {
		own := under(standing{}.post(audience), standing{}.facts(post, social.Record{Status: social.StatusRegistered, Owner: "bob"}))
		if !own.CanView() || own.OpensChildren() != want {
			t.Errorf("under %s: can view %t, opens its children %t", audience, own.CanView(), own.OpensChildren())
		}
	}
}

func TestOnlyADeactivationHidesAUsersCounts(t *testing.T) {
	if (standing{owner: private, blocked: true}).user().HidesCounts() || !(standing{owner: deactivated}).user().HidesCounts() {
		t.Error("a private user's counts are hidden, or a deactivated user's are not")
	}
	if !(standing{owner: private}).post("").HidesCounts() {
		t.Error("the counts of a hidden post are shown")
	}
}

func TestAListForTheOwnerTellsAnOutsiderOnlyThatItIsPrivate(t *testing.T) {
	for facts, want := range map[*Facts]social.Code{
		standing{}.post(""):                                 social.Forbidden,
		standing{owner: private}.post(""):                   social.Private,
		standing{}.facts(post, social.Record{Owner: "bob"}): "",
		{Entity: post}:                                      social.TokenMissing,
		{Entity: post, Viewer: social.Viewer{Backend: true}, Record: social.Record{Audience: social.OwnerOnly}}: "",
	} {
		if got := social.CodeOf(Policy{}.MayRead(facts, OnlyOwner)); got != want {
			t.Errorf("%+v gave %q, want %q", facts, got, want)
		}
	}
}

func TestWhatAUserMayDo(t *testing.T) {
	for name, c := range map[string]struct {
		Act
		scope   Scope
		refusal social.Code
	}{
		"like a public post":         {Act{Facts: standing{}.post(""), Kind: social.Like}, Add, ""},
		"like a hidden post":         {Act{Facts: standing{owner: private}.post(""), Kind: social.Like}, Keep, social.Private},
		"like across a block":        {Act{Facts: standing{blocked: true}.post(""), Kind: social.Like}, Keep, social.Blocked},
		"like a deleted post":        {Act{Facts: standing{}.facts(post, deleted), Kind: social.Like}, Undo, social.Deleted},
		"like once deleted":          {Act{Facts: standing{}.post(""), Kind: social.Like, Actor: deleted}, Nothing, social.AccountDeleted},
		"like while suspended":       {Act{Facts: standing{}.post(""), Kind: social.Like, Actor: suspended}, Keep, social.AccountSuspended},
		"like while deactivated":     {Act{Facts: standing{}.post(""), Kind: social.Like, Actor: deactivated}, Keep, social.AccountDeactivated},
		"like with the owner unread": {Act{Facts: standing{}.post(""), Kind: social.Like, Unknown: social.Errorf(social.Unavailable, "down")}, Keep, social.Unavailable},
		"ask to join":                {Act{Facts: standing{}.post(social.Members), Kind: social.Follow}, Add, ""},
		"ask a blocker to join":      {Act{Facts: standing{blocked: true}.post(social.Members), Kind: social.Follow}, Keep, social.Blocked},
		"ask to join what is hidden": {Act{Facts: under(standing{}.post(social.OwnerOnly), standing{}.post(social.Members)), Kind: social.Follow}, Keep, social.Private},
		"follow a private user":      {Act{Facts: standing{owner: private}.user(), Kind: social.Follow}, Add, ""},
		"follow across a block":      {Act{Facts: standing{owner: private, blocked: true}.user(), Kind: social.Follow}, Keep, social.Blocked},
		"follow a deactivated user":  {Act{Facts: standing{owner: deactivated}.user(), Kind: social.Follow}, Keep, social.Private},
		"block while suspended":      {Act{Facts: standing{blocked: true}.user(), Kind: social.Block, Actor: suspended}, Add, ""},
	} {
		if v := (Policy{}).MayTap(c.Act); v.Scope != c.scope || social.CodeOf(v.Refusal) != c.refusal {
			t.Errorf("%s: got %+v, want the scope %d and %q", name, v, c.scope, c.refusal)
		}
	}
}

func TestOnlyABlockStopsAnImportedLike(t *testing.T) {
	hidden := Act{Facts: standing{owner: deactivated}.post(social.OwnerOnly), Kind: social.Like, Actor: suspended}
	blocked := Act{Facts: standing{blocked: true}.post(""), Kind: social.Like}
	var p Policy
	if p.MayImport(hidden, false).Scope != Add || p.MayImport(blocked, false).Scope != Keep || p.MayImport(blocked, true).Scope != Add {
		t.Errorf("got %+v, %+v and %+v", p.MayImport(hidden, false), p.MayImport(blocked, false), p.MayImport(blocked, true))
	}
}

func TestWithRegisteredOnlyBothEndsMustExist(t *testing.T) {
	p, known := Policy{RegisteredOnly: true}, social.Record{Status: social.StatusRegistered}
	for act, want := range map[*Act]social.Code{
		{Facts: standing{}.facts(post, known), Kind: social.Like, Actor: known}: "",
		{Facts: standing{}.facts(post, known), Kind: social.Like}:               social.CallerNotRegistered,
		{Facts: standing{}.post(""), Kind: social.Like, Actor: known}:           social.NotFound,
	} {
		if got := social.CodeOf(p.MayTap(*act).Refusal); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALimitStopsOnlyNewEdges(t *testing.T) {
	limit := errors.New("too many")
	limited := Verdict{Scope: Add}.Limited(limit)
	if !errors.Is(limited.Allows(Add), limit) || limited.Allows(React) != nil || (Verdict{Scope: Undo}).Limited(limit).Scope != Undo {
		t.Errorf("the verdict is %+v", limited)
	}
}

// A like must never tell someone more than a read would, nor be refused to someone who is shown the post.
func TestAUserMayLikeExactlyWhatTheyMayRead(t *testing.T) {
	for _, owner := range []social.Record{{}, private, deactivated, deleted, suspended} {
		for _, audience := range []social.Audience{"", social.Public, social.Followers, social.CloseFriends, social.OwnerOnly} {
			for bits := range 8 {
				s := standing{owner: owner, blocked: bits&1 != 0, follows: bits&2 != 0, isCloseFriend: bits&4 != 0}
				read := social.CodeOf(Policy{}.MayRead(s.post(audience), Insiders))
				write := social.CodeOf(Policy{}.MayTap(Act{Facts: s.post(audience), Kind: social.Like}).Refusal)
				if read != write || s.post(audience).CanView() != (read == "") {
					t.Errorf("for %q and %+v, a read gives %q and a like %q", audience, s, read, write)
				}
			}
		}
	}
}
