//go:build unix

package faults

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

const (
	likeLine         = `{"kind":"like","userId":"u%[1]d","entityType":"post","entityId":"p%[1]d"}`
	lossInPartition0 = `ERROR.*partitions="?\[0\b`
)

// awaitLog waits until a line of the service's log matches a pattern, whatever its case.
func awaitLog(t *testing.T, svc *servicetest.Service, pattern string) {
	t.Helper()
	line := regexp.MustCompile("(?i)" + pattern)
	servicetest.Eventually(t, "a log line like "+pattern, func() bool { return line.MatchString(svc.Stderr()) })
}

// awaitLoss waits until an instance says that the store needs a repair.
func awaitLoss(t *testing.T, svc *servicetest.Service) {
	t.Helper()
	servicetest.Eventually(t, "the metrics to ask for a repair", func() bool { return svc.Metric("socialsvc_repair_needed") == 1 })
	awaitReadiness(t, svc, "degraded")
}

// repair runs check --repair, and waits until no instance asks for it any more.
func repair(t *testing.T, instances ...*servicetest.Service) {
	t.Helper()
	succeed(t, instances[0], "", "check", "--repair", "--pace", "0")
	for _, svc := range instances {
		servicetest.Eventually(t, "the metrics to stop asking", func() bool { return svc.Metric("socialsvc_repair_needed") == 0 })
		awaitReadiness(t, svc, "ok")
	}
	instances[0].RequireClean()
}

// limitMemory gives a server so much more memory than it uses, and has it evict beyond that.
func limitMemory(t *testing.T, redis *storetest.Server, more int) {
	t.Helper()
	used, err := strconv.Atoi(redis.Info("used_memory"))
	must(t, err)
	do(t, redis, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
	do(t, redis, "CONFIG", "SET", "maxmemory", used+more)
}

func TestLossIsLoud(t *testing.T) {
	t.Parallel()
	for name, loss := range map[string]struct {
		cause string // as the log names it
		do    func(t *testing.T, redis *storetest.Server)
	}{
		"a flush":           {"empt", func(t *testing.T, redis *storetest.Server) { do(t, redis, "FLUSHALL") }},
		"an older snapshot": {"older", func(t *testing.T, redis *storetest.Server) { must(t, redis.Restart()) }},
		"an empty restart": {"empt", func(t *testing.T, redis *storetest.Server) {
			must(t, os.Remove(filepath.Join(redis.Client().ConfigGet(t.Context(), "dir").Val()["dir"], "dump.rdb")))
			must(t, redis.Restart())
		}},
		"eviction": {"evicted keys", func(t *testing.T, redis *storetest.Server) {
			limitMemory(t, redis, -50_000)
			servicetest.Eventually(t, "an eviction", func() bool { return redis.Info("evicted_keys") != "0" })
			do(t, redis, "CONFIG", "SET", "maxmemory", 0)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := storetest.Redis(t)
			svc := serve(t, redis)
			succeed(t, svc, edgeLines(2000, likeLine), "import", "-")
			do(t, redis, "SAVE")
			version := svc.User("ann").Like(post(0)).OK().Version
			same(t, "losses so far", svc.Metric("socialsvc_data_loss_total"), 0)

			loss.do(t, redis)
			versionHolds := func() {
				if state, err := svc.Visitor().Likes(post(0)).Try(); err == nil && state.Version < version {
					t.Errorf("the version fell from %d to %d", version, state.Version)
				}
			}
			versionHolds()
			promptly(t, func() { awaitLog(t, svc, lossInPartition0+".*"+loss.cause) })
			awaitLoss(t, svc)
			versionHolds()
			same(t, "a loss was counted", svc.Metric("socialsvc_data_loss_total") >= 1, true)
			latecomer := serve(t, redis)
			awaitLoss(t, latecomer)

			liked := svc.User("bob").Like(post(1)).OK()
			same(t, "a write meanwhile", []any{liked.LikeCount, liked.Version > version}, []any{1, true})
			same(t, "a read meanwhile", latecomer.Visitor().Likes(post(1)).OK().LikeCount, 1)
			same(t, "check's status", svc.Run("", "check", "--pace", "0").Status, 1)
			repair(t, svc, latecomer)
		})
	}
}

func TestAnIdleInstanceNoticesTheLossOfAnothersWrites(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	idle, writer := serve(t, redis), serve(t, redis)
	writer.User("ann").Like(post(0)).OK()
	writer.Stop()
	do(t, redis, "FLUSHALL")
	promptly(t, func() { awaitLoss(t, idle) })
}

func TestTheFormatIsLearnedFromASurvivingPartition(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	flags := []string{"--partitions", "8", "--entity-types", "video=7"}
	first := serve(t, cluster, flags...)
	where := layoutOf(t, cluster)
	clip, fan := where.on(cluster.Masters[2], "video"), where.on(cluster.Masters[0], "user").ID
	first.User(fan).Like(clip).OK()
	first.Stop()
	do(t, cluster.Masters[0], "FLUSHALL")

	svc := serve(t, cluster)
	same(t, "the surviving like", svc.Visitor().Likes(clip).OK().LikeCount, 1)
	awaitLog(t, svc, lossInPartition0)
	awaitLoss(t, svc)
	same(t, "a loss was counted", svc.Metric("socialsvc_data_loss_total") >= 1, true)
	repair(t, svc, serve(t, cluster, flags...))
	same(t, "the mirror", servicetest.IDs(svc.Backend().Walk(servicetest.Liked(fan, "video"))), []string{clip.ID})
}

func TestAnImportIntoARedisThatEvictsFails(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	limitMemory(t, redis, 1_500_000)
	command := servicetest.Options{Store: redis.Flags()}.Command("import", "-")
	command.Stdin = strings.NewReader(edgeLines(8000, likeLine))
	result := command.Run(t)
	_, failure, _ := strings.Cut(result.Stderr, "socialsvc: ")
	if redis.Info("evicted_keys") == "0" || result.Status != 1 || !strings.Contains(failure, "evict") {
		t.Errorf("with %s keys evicted, import gave %+v", redis.Info("evicted_keys"), result)
	}
}

func TestAMistypedStoreIsNotTakenForAnEmptyOne(t *testing.T) {
	t.Parallel()
	redis, folder := storetest.Redis(t), t.TempDir()
	for _, options := range []servicetest.Options{
		{Store: append(redis.Flags(), "--key-prefix", "typo:")}, {DataDir: filepath.Join(folder, "typo")}, {DataDir: folder},
	} {
		for _, command := range []string{"export", "export --format csv", "check", "check --repair"} {
			result := options.Command(strings.Fields(command)...).Run(t)
			if result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "no store here") {
				t.Errorf("%s with %+v gave %+v", command, options, result)
			}
		}
	}
	files, err := os.ReadDir(folder)
	must(t, err)
	same(t, "files and keys written", []int{len(files), int(redis.Client().DBSize(t.Context()).Val())}, []int{0, 0})
}

func TestOnlyServeTrimsTheLog(t *testing.T) {
	t.Parallel()
	const events = 400
	redis := storetest.Redis(t)
	svc := serve(t, redis, "--event-retention", "5000")
	kept := func() int {
		all, _ := svc.Backend().EventsAfter("")
		return len(all)
	}
	for range events {
		svc.User("ann").Toggle(post(0)).OK()
	}
	low := servicetest.Options{Store: append(redis.Flags(), "--event-retention", "10")}
	for _, args := range []string{"import -", "check --repair", "export"} {
		command := low.Command(strings.Fields(args)...)
		command.Stdin = strings.NewReader(edgeLines(200, likeLine) + `{"kind":"deletion","entityType":"post","entityId":"p1"}` + "\n")
		same(t, "the status of "+args, command.Run(t).Status, 0)
	}
	same(t, "all events are kept", kept() >= events, true)
	same(t, "a word of retention in the first log", strings.Contains(svc.Stderr(), "retention"), false)

	second := servicetest.Start(t, low)
	awaitLog(t, second, `event-retention.*5000`)
	servicetest.Eventually(t, "serve to trim", func() bool {
		second.User("ann").Toggle(post(0)).OK()
		page, err := second.Backend().Events("limit=1000").Try()
		return err == nil && len(page.Items) < events
	})
}

func TestAClockFarAheadIsReported(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis)
	ahead := time.Now().Add(time.Hour).UnixMicro()
	do(t, redis, "HSET", "socialsvc:partition", "clock", ahead)
	awaitLog(t, svc, `clock.*ahead`)
	same(t, "a write's version is past it", svc.User("ann").Like(post(0)).OK().Version > ahead, true)
}
