package edge

import (
	"embed"

	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The keys of edges. KIND comes first, and an entity is TYPE:ID.
var (
	// HomeKey lists an entity's users by time.
	HomeKey = store.Key{Type: store.SortedSet, Pattern: "$1:fans:$2"}
	// MirrorKey lists a user's entities of one type by time.
	MirrorKey = store.Key{Type: store.SortedSet, Pattern: "$1:target:$2:$3"}
	// valuesKey names the values that an entity's edges carry, and valuedKey is the part of its home
	// that carries one of them.
	valuesKey = store.Key{Type: store.SortedSet, Pattern: "$1:values:$2"}
	valuedKey = store.Key{Type: store.SortedSet, Pattern: "$1:valued:$2\t$3"}
)

// The keys that each partition has one of.
var (
	// OwnedKey has OWNER tab TYPE:ID for each entity of each user who lives here.
	OwnedKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:owned"}
	// OutboxKey has the messages for other partitions, scored by their destination.
	OutboxKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:outbox"}
	// repliesKey has the reply for each idempotency token, and expiriesKey its expiry.
	repliesKey  = store.Key{Type: store.Hash, Pattern: "socialsvc:replies"}
	expiriesKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:expiries"}
)

// What New supplies: the table of kinds and the options.
var (
	declaredModule = runner.Placeholder("declared")
	partsModule    = runner.Placeholder("parts")
	// SettingsModule gives userType, partitions, retention and registeredOnly.
	SettingsModule = runner.Placeholder("settings")
)

// The Lua modules that features build on. Each file says what it gives.
var (
	KindsModule   = runner.NewModule(files, "kinds.lua", nil, declaredModule, partsModule)
	RecordsModule = runner.NewModule(files, "records.lua", runner.Keys{"records": store.RecordsKey, "owned": OwnedKey}, SettingsModule)
	OutboxModule  = runner.NewModule(files, "outbox.lua", runner.Keys{"outbox": OutboxKey})
	MarkerModule  = runner.NewModule(files, "marker.lua", nil, RecordsModule, OutboxModule, LogModule)
	LogModule     = runner.NewModule(files, "log.lua", runner.Keys{"log": store.LogKey, "meta": store.MetaKey}, SettingsModule)
	ValuesModule  = runner.NewModule(files, "values.lua", runner.Keys{"values": valuesKey, "valued": valuedKey, "home": HomeKey})
	MirrorModule  = runner.NewModule(files, "mirror.lua", runner.Keys{"home": HomeKey, "mirror": MirrorKey})
	ListsModule   = runner.NewModule(files, "lists.lua", nil, RecordsModule)
	PairModule    = runner.NewModule(files, "pair.lua", runner.Keys{"home": HomeKey, "mirror": MirrorKey},
		KindsModule, RecordsModule, ValuesModule, OutboxModule, LogModule)
	RepliesModule = runner.NewModule(files, "replies.lua", runner.Keys{"replies": repliesKey, "expiries": expiriesKey})
	ChangeModule  = runner.NewModule(files, "change.lua", runner.Keys{"records": store.RecordsKey}, PairModule, RepliesModule)
)
