// Package behaviour tests the real program over HTTP, as its callers see it. Each test runs on the
// embedded store, one Redis and a cluster, with an instance of the service to itself. If $KVROCKS_SERVER
// is set, Kvrocks takes the place of the one Redis. The cluster is slow, so without -everywhere only a few run there.
package behaviour

import (
	"crypto/rand"
	"flag"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

var (
	shared     storetest.Shared
	everywhere = flag.Bool("everywhere", false, "run every test on the cluster too")
)

// alwaysOnCluster matches the tests that run on the cluster without -everywhere.
var alwaysOnCluster = regexp.MustCompile(`Race|Leaks|RandomRunsWithPrivacy|Release`)

func TestMain(m *testing.M) {
	// Many tests only wait, so more run at once than a small machine has cores, unless -parallel says otherwise.
	_ = flag.Set("test.parallel", strconv.Itoa(max(6, runtime.GOMAXPROCS(0))))
	debug.SetGCPercent(400) // The heap is small, and checking replies makes much garbage.
	defer shared.Close()
	m.Run()
}

// store is a kind of store. The embedded one has no deployment.
type store struct {
	name       string
	deployment func(t *testing.T) storetest.Deployment
}

var (
	embedded = store{name: "embedded"}
	oneRedis = store{storetest.SingleName(), func(t *testing.T) storetest.Deployment { return shared.Single(t) }}
	cluster  = store{"cluster", func(t *testing.T) storetest.Deployment { return shared.Cluster(t) }}

	// ownRedis is for a test with so many keys that the others' scans of a shared server would be slow.
	ownRedis = store{storetest.SingleName(), func(t *testing.T) storetest.Deployment { return storetest.Single(t) }}
)

// site is a service with a store to itself, and the two callers that every site has.
type site struct {
	*Service
	backend, visitor Client

	redis  redis.UniversalClient // nil on the embedded store
	prefix string
}

func (kind store) start(t *testing.T, flags ...string) site {
	t.Helper()
	options, s := kind.reserve(t)
	options.Flags = flags
	return s.with(Start(t, options))
}

// Every start, poll and check visits each partition, and a repair each pair of them. So on a cluster only the
// tests whose names match keepsDefaultPartitions have the default of 64. The others have fewPartitions, the
// least number that gives ann, bob, cy, di, ed and post 42 a partition each.
var keepsDefaultPartitions = regexp.MustCompile(`Race|Parallel|RandomRuns|Leaks|Export|Page|Feed|LiveCounts|SocketTells|WebhooksDeliver|Release|Prefixes`)

const fewPartitions = "13"

// reserve sets aside a store that no command has opened yet.
func (kind store) reserve(t *testing.T) (options Options, s site) {
	t.Helper()
	if kind.deployment != nil {
		deployment := kind.deployment(t)
		s.redis, s.prefix = deployment.Client(), rand.Text()[:10]+":"
		options.Store = append(deployment.Flags(), "--key-prefix", s.prefix)
		t.Cleanup(func() { s.dropKeys(t) })
	}
	if kind.name == cluster.name && !keepsDefaultPartitions.MatchString(t.Name()) {
		options.Env = []string{"SOCIALSVC_PARTITIONS=" + fewPartitions} // A test's own --partitions overrides it.
	}
	return options, s
}

func (s site) with(service *Service) site {
	s.Service, s.backend, s.visitor = service, service.Backend(), service.Visitor()
	return s
}

// anotherInstance starts a second service on the same Redis.
func (s site) anotherInstance(t *testing.T) site {
	t.Helper()
	return s.with(Start(t, s.Options))
}

func onEach(t *testing.T, kinds []store, test func(*testing.T, store)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			if kind.name == cluster.name && len(kinds) > 1 && !*everywhere && !alwaysOnCluster.MatchString(t.Name()) {
				t.Skip("it needs -everywhere")
			}
			t.Parallel()
			test(t, kind)
		})
	}
}

var everyStore = []store{embedded, oneRedis, cluster}

// releasedStores are for a test that runs an older release, which refuses Kvrocks.
var releasedStores = []store{embedded, {"redis", func(t *testing.T) storetest.Deployment { return storetest.Redis(t) }}, cluster}

// onEveryStore runs a test three times, on a service with the given flags.
func onEveryStore(t *testing.T, test func(*testing.T, site), flags ...string) {
	onEach(t, everyStore, func(t *testing.T, kind store) { test(t, kind.start(t, flags...)) })
}

// onRealRedis is for tests that look inside the store or share it between instances.
func onRealRedis(t *testing.T, test func(*testing.T, site), flags ...string) {
	onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) { test(t, kind.start(t, flags...)) })
}
