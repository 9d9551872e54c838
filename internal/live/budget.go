package live

import "socialsvc/internal/social"

// Limits bound what an instance's connections hold.
type Limits struct {
	Watchers int
	Bytes    int64 // for all that they watch, by the prices below
}

// residentPerHeap is the memory that the process needs for each byte in use. The garbage collector lets the heap grow
// to twice what it last kept, and that includes what was allocated while it ran.
const residentPerHeap = 3

// The price of each thing comes from what it takes of the heap, with its entry in an index.
const (
	slotBytes      = residentPerHeap * 165
	topicBytes     = residentPerHeap * 150 // and its ref
	guardBytes     = residentPerHeap * 100 // and its ref
	ancestryBytes  = residentPerHeap * 120
	inheritedBytes = residentPerHeap * 32  // for each guard in an ancestry
	judgedOnBytes  = residentPerHeap * 250 // and its ref, for each record that a user's unread count rests on
	reactionBytes  = residentPerHeap * 60  // for each that a topic has in use
	// minReactions is how many the smallest map of reactions costs as much as.
	minReactions = 5
)

var errOverBudget = social.Errorf(social.Unavailable, "this instance has no memory left for more watches")

func priceOfTopic(ref string) int64 { return int64(topicBytes + residentPerHeap*len(ref)) }

func priceOfGuard(ref string) int64 { return int64(guardBytes + residentPerHeap*len(ref)) }

func priceOfAncestry(a ancestry) int64 { return int64(ancestryBytes + inheritedBytes*len(a)) }

func priceOfJudgedOn(refs []string) (price int64) {
	for _, ref := range refs {
		price += int64(judgedOnBytes + residentPerHeap*len(ref))
	}
	return price
}

func priceOfReactions(counts map[string]int64) int64 {
	if len(counts) == 0 {
		return 0
	}
	return int64(max(len(counts), minReactions) * reactionBytes)
}
