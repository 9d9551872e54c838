package suspect

import (
	"regexp"
	"strings"
)

// The words of other programs are translated here, and only here, into the names of kinds.
var (
	upvote   = not("dislike")
	downvote = only("dislike")
	pending  = only("request")
	waiting  = only("request", "block", "mute") // in a table that holds all of these, only a follow is accepted
	accepted = not("request")
	blocked  = only("block")
)

// What may stand around the word that gives a column its meaning, as in is_deleted or deleted_at.
const (
	before     = `(is|was|has|been|soft|date|time|dt|gmt|flag|row|record|fivetran|sdc|like|follow|vote|request|friendship|relation|relationship)*`
	afterFlag  = `(flag|flg|yn|ind|mark|value|assigned|given|awarded|cast)?`
	afterEvent = `(at|on|by|byid|date|time|datetime|timestamp|ts|utc|ms)*` + afterFlag
)

// flag matches the names of a column that holds a value, and event also those of its time or its author.
func flag(words string) *regexp.Regexp  { return named(words, afterFlag) }
func event(words string) *regexp.Regexp { return named(words, afterEvent) }

func named(words, after string) *regexp.Regexp {
	return regexp.MustCompile(`^` + before + `(` + strings.Join(strings.Fields(words), "|") + `)` + after + `$`)
}

// markers are tried in order.
var markers = []Marker{
	{name: regexp.MustCompile(`^$`), words: true, negative: downvote},
	{
		name: event(`del deleted? deletion removed? removal undo undone un(like|vote|mute|subscribe|favou?rite)d? un(follow|block|friend)(ed)?
			cancel(l?ed)? cancellation revoked retracted withdrawn discarded destroyed trashed archived tombstoned? voided
			rejected declined denied ended expired inactive disabled deactivated invalid`),
		Ends: true, yes: always, negative: always, other: always,
	},
	{name: event(`expires? expiry expiration ends? until valid(to|until)`), Ends: true, past: always},
	{name: flag(`active enabled valid current alive`), no: always, zero: always, negative: always},
	{name: regexp.MustCompile(`^(accepted|approved|confirmed)(at|on|date|time)$|^date(accepted|approved|confirmed)$`), empty: waiting, zero: waiting, yes: accepted, other: accepted},
	{name: flag(`accept(ed)? approved confirmed`), words: true, yes: accepted, no: waiting, zero: waiting, negative: always},
	{name: regexp.MustCompile(`^(is)?(pending(approval|request)?|request(ed)?|awaitingapproval)$`), yes: waiting, no: accepted, zero: accepted},
	{name: event(`block(ed|ing)?`), yes: blocked, other: blocked, no: not("block"), zero: not("block"), empty: not("block")},
	{name: event(`muted? muting`), no: not("mute"), zero: not("mute"), empty: not("mute")},
	{name: flag(`follow(ed|ing)? subscribed bookmark(ed)? saved`), no: not("follow"), zero: not("follow")},
	{name: flag(`disliked? down downvoted? negative thumbs?down`), yes: not("like"), no: not("dislike"), zero: not("dislike")},
	{
		name:  flag(`liked? up upvoted? positive thumbs?up favou?rited? helpful`),
		words: true, yes: upvote, no: not("like"), zero: not("like"), negative: not("like"),
	},
	{
		name:  flag(`voted? votetype value val direction dir sign polarity rating sentiment thumbs? opinion updown`),
		words: true, yes: upvote, no: downvote, zero: always, negative: downvote,
	},
	{name: flag(`(approval|moderation|workflow|aasm|subscription|connection|friend|edge|invitation|invite|membership|following)?(status|state)(code|name)?`), words: true, no: always, zero: always, negative: always},
	{
		name:  flag(`(action|event|activity|interaction|relation|relationship|reaction|edge|operation|feedback)(type|name|kind)? type verb op`),
		words: true, no: downvote, negative: downvote,
	},
	{name: regexp.MustCompile(`score|weight|points|delta|trust|karma|amount|rating|vote([^r]|$)|sentiment|polarity`), negative: downvote},
}

// statuses are the words that say the same in any column of states, votes or actions.
var statuses = func() map[string]denial {
	all := map[string]denial{}
	add := func(says denial, words string) {
		for word := range strings.FieldsSeq(words) {
			all[word] = says
			all[strings.ReplaceAll(word, "_", " ")], all[strings.ReplaceAll(word, "_", "-")], all[strings.ReplaceAll(word, "_", "")] = says, says, says
		}
	}
	add(always, `rejected reject declined decline denied refused ignored cancel cancelled canceled revoked withdrawn retracted expired
		deleted delete removed remove inactive disabled archived undo undone neutral unfollow unfollowed unlike unliked unblock unblocked
		unmute unmuted unvote unfriend unfriended unsubscribe unsubscribed unfavorite unfavourite not_following`)
	add(pending, `pending requested request invited waiting awaiting unconfirmed unapproved pending_approval awaiting_approval follow_request`)
	add(accepted, `accepted approved confirmed following`)
	add(blocked, `block blocked blocking banned`)
	add(downvote, `dislike disliked down down_vote down_voted thumbs_down thumb_down negative`)
	add(upvote, `liked up up_vote up_voted thumbs_up thumb_up positive`)
	add(only("like"), `like`)
	add(only("follow"), `follow`)
	add(only("mute"), `mute`)
	return all
}()
