package edgelist_test

import (
	"strings"
	"testing"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

func TestColumnsThatSayARowIsNoEdge(t *testing.T) {
	for _, c := range []struct {
		kind                  social.Kind
		names, denied, passed string // lists, in which _ is the empty cell
	}{
		{"like", "deleted_at DeletedOn date_deleted unliked_at removed_at discarded_at delete_time",
			"2024-05-02 1714640000 05/02/2024", `_ NULL \N 0 None NaT 0000-00-00 0001-01-01T00:00:00Z 9999-12-31`},
		{"follow", "is_deleted deleted del_flag undo isUndone unfollowed cancelled _fivetran_deleted", "t TRUE 1 1.0 Y yes", "_ f false 0 0.0 N"},
		{"follow", "active is_active enabled is_following", "f False 0 no", "_ t 1"},
		{"like", "value vote vote_flag vote_type voteValue vote_cast direction rating sign liked is_like upvote",
			"-1 -1.0 0 f FALSE down Dislike thumbs_down", "_ 1 +1 5 t up like"},
		{"dislike", "value vote_flag", "1 t up 0", "-1 f down"},
		{"dislike", "vote_weight vote_time", "", "1 1714640000"},
		{"like", "is_dislike downvote", "t 1", "_ f 0"},
		{"follow", "score weight PointsAssigned total_score net_votes star_rating", "-1 -0.5", "_ 0 3"},
		{"follow", "status state friendship_status aasm_state", "pending PENDING requested rejected declined blocked 0", "_ accepted active 1 Oregon muted"},
		{"request", "status", "accepted rejected", "pending"},
		{"follow", "pending is_pending", "t 1", "_ f"},
		{"follow", "accepted approved is_confirmed", "f 0", "_ t"},
		{"follow", "accepted_at", "_ NULL", "2024-05-02"},
		{"request", "accepted_at", "2024-05-02", "_"},
		{"follow", "blocked is_blocked blocked_at", "t 1 2024-05-02", "_ f"},
		{"block", "blocked", "f 0", "t"},
		{"mute", "expires_at", "2024-05-02", "_ 2204-05-02"},
		{"follow", "action event_type", "unfollow block like", "follow create"},
		{"follow", "muted notify show_boosts note deleted_count user_status voter_number requested_at", "", "t f -1 0 pending 2024-05-02"},
	} {
		opts := edgelist.Options{Kind: c.kind}
		lenient := edgelist.Options{Kind: c.kind, Lenient: true}
		edge := string(c.kind) + " <a> user <b>"
		for name := range strings.FieldsSeq(c.names) {
			file := func(value string) string {
				return "user_id,target_user_id,created_at," + name + "\na,b,," + strings.TrimPrefix(value, "_")
			}
			for value := range strings.FieldsSeq(c.denied) {
				expectOutline(t, file(value), opts, `!"`+name+`" is `)
				expectOutline(t, file(value), lenient, edge)
				expectOutline(t, file(value), edgelist.Options{Kind: c.kind, Ignore: []string{name}}, edge)
			}
			for value := range strings.FieldsSeq(c.passed) {
				expectOutline(t, file(value), opts, edge)
			}
		}
	}
}

func TestSkippedColumnsAreWatchedToo(t *testing.T) {
	opts := likes("userId", "entityId", "-")
	expectOutline(t, "1 2 1\n1 3 -1\n1 4 -73.9\n", opts, "like <1> post <2>", "!column 3 is \"-1\"", "like <1> post <4>")
	const file = "who,what,vote_flag\n1,2,t\n1,3,f\n"
	expectOutline(t, file, opts, "!--header", "like <1> post <2>", "!--where vote_flag=VALUE")
	opts.Header = true
	expectOutline(t, file, opts, "like <1> post <2>", "!--where vote_flag=VALUE")
}

func TestReactionsOfOtherPrograms(t *testing.T) {
	const file = "user_id,post_id,reaction\na,1,love\nb,1,LIKE\nc,1,dislike\nd,1,\n"
	expectOutline(t, file, likes(), "like <a> post <1> with love", "like <b> post <1>", `!"reaction" is "dislike"`, "like <d> post <1>")
	expectOutline(t, file, edgelist.Options{Kind: "dislike", Where: []string{"reaction=dislike"}}, "dislike <c> post <1>")
}

func TestWhere(t *testing.T) {
	const file = "kind,user_id,entity_type,entity_id,Club Name\nlike,a,post,1,x\nupvote,b,Article,2,NULL\nlike,c,user,3,y=z\n"
	const a, c = "like <a> post <1>", "like <c> user <3>"
	where := func(conditions ...string) edgelist.Options { return edgelist.Options{Where: conditions} }
	expectOutline(t, file, where("club_name=x"), a)
	expectOutline(t, file, where("5=y=z"), c)
	expectOutline(t, file, where("club name!="), a, c)
	expectOutline(t, file, where("club_name=x", "club_name=y=z"), a, c)
	expectOutline(t, file, where("kind=like", "userId!=a"), c)
	expectOutline(t, "user_id,post_id,n\na,1,-1.0\nb,1,-10\n", edgelist.Options{Kind: "like", Where: []string{"n=-1"}}, a)
	expectOutline(t, file, where("club=x"), `!"club" is not a column; the file has "kind", "user_id"`)
	expectOutline(t, file, where("kind"), "!neither COLUMN=VALUE")
	expectOutline(t, file, edgelist.Options{Ignore: []string{"entity_id"}}, "!no column is entityId")
	expectOutline(t, file, edgelist.Options{Kind: "like", Type: post, Where: []string{"kind=upvote", "entity_type=Article"}}, "like <b> post <2>")
	expectOutline(t, file, edgelist.Options{Type: post, Where: []string{"entity_type!=Article"}}, a, c)
	expectOutline(t, "user_id,post_id,entity_id\na,1,\nb,1,7\n", edgelist.Options{Kind: "like", Where: []string{"entity_id="}}, a)
}

func TestVotesAsASpreadsheetFormatsThem(t *testing.T) {
	for _, minusOne := range []string{"-1.0", "-1,00", "−1", "(1)", "1-", "-1.00E+00", "-1.000000e+00"} {
		file := "user_id;post_id;value\na;1;" + minusOne + "\nb;1;1.00E+00\nc;1;01\n"
		expectOutline(t, file, edgelist.Options{Kind: "dislike", Where: []string{"value=-1"}}, "dislike <a> post <1>")
		expectOutline(t, file, edgelist.Options{Kind: "like", Where: []string{"value=1"}}, "like <b> post <1>")
		expectOutline(t, file, likes(), "!seems to be no like", "like <b> post <1>", "like <c> post <1>")
	}
}
