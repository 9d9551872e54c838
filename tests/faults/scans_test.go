//go:build unix

package faults

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
	"socialsvc/internal/transfer"
)

// privateUsers fill this many pages of a scan of the records.
const privateUsers, recordPages = 20_000, 20

func runOn(t *testing.T, options servicetest.Options, stdin string, args ...string) servicetest.Result {
	t.Helper()
	command := options.Command(args...)
	command.Stdin = strings.NewReader(stdin)
	return command.Run(t)
}

func mustRunOn(t *testing.T, options servicetest.Options, stdin string, args ...string) (stdout string) {
	t.Helper()
	result := runOn(t, options, stdin, args...)
	if result.Status != 0 {
		t.Fatalf("%q gave status %d: %s", args, result.Status, result.Stderr)
	}
	return result.Stdout
}

func requireFailure(t *testing.T, result servicetest.Result, cause string) {
	t.Helper()
	if result.Status != 1 || !strings.Contains(result.Stderr, cause) {
		t.Errorf("want a failure that says %q, got status %d, %d lines and %q", cause, result.Status, strings.Count(result.Stdout, "\n"), result.Stderr)
	}
}

// withPrivateUsers returns the options of a store that has them all in one partition.
func withPrivateUsers(t *testing.T, url string, mode store.Mode) servicetest.Options {
	options := servicetest.Options{Store: []string{"--redis-url", url, "--redis-mode", string(mode), "--partitions", "1"}}
	mustRunOn(t, options, edgeLines(privateUsers, `{"kind":"user","userId":"%d","isPrivate":true}`), "import", "-")
	return options
}

func callsOf(server *storetest.Server, command string) (calls int) {
	stats, _ := server.Client().Info(context.Background(), "commandstats").Result()
	_, rest, _ := strings.Cut(stats, "cmdstat_"+command+":")
	_, _ = fmt.Sscanf(rest, "calls=%d", &calls) // One that was never called is not listed.
	return calls
}

// duringScan runs a command, freezes it in its first scan of the records, and has it go on after a fault.
func duringScan(t *testing.T, command servicetest.Command, master *storetest.Server, fault func()) servicetest.Result {
	t.Helper()
	for range 20 {
		do(t, master, "CONFIG", "RESETSTAT")
		process := command.Start(t)
		for callsOf(master, "hscan") < 2 && process.Running() {
			runtime.Gosched() // The scan is too quick for a sleep between looks.
		}
		process.Signal(syscall.SIGSTOP)
		if pages := callsOf(master, "hscan"); pages >= 2 && pages < recordPages/2 {
			fault()
			process.Signal(syscall.SIGCONT)
			return process.Wait()
		}
		process.Kill()
	}
	t.Fatalf("%q was never caught in its scan", command.Args)
	return servicetest.Result{}
}

func TestAClusterFailoverFailsAnExportAndACheck(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 1)
	options := withPrivateUsers(t, cluster.URL()+"&read_timeout=2m", store.Cluster)
	master, replica := cluster.Masters[0], cluster.Replicas[0]

	export := duringScan(t, options.Command("export"), master, func() { must(t, cluster.FailOver(replica)) })
	requireFailure(t, export, "its master has changed")
	requireFailure(t, runOn(t, servicetest.Options{}, export.Stdout, "import", "-"), "the export was cut short")

	must(t, cluster.AwaitHealth())
	check := duringScan(t, options.Command("check", "--pace", "0"), replica, func() { must(t, cluster.FailOver(master)) })
	requireFailure(t, check, "its master has changed")

	same(t, "private users in the next export", strings.Count(mustRunOn(t, options, "", "export"), "isPrivate"), privateUsers)
}

func TestASentinelFailoverFailsAnExport(t *testing.T) {
	t.Parallel()
	group := storetest.ForTest(t, func() (*storetest.SentinelGroup, error) { return storetest.Options{}.StartSentinel(1) })
	options := withPrivateUsers(t, group.URL()+"&read_timeout=2m", store.Sentinel)
	export := duringScan(t, options.Command("export"), group.Master, func() {
		must(t, group.FailOver())
		must(t, group.AwaitMaster(group.Replicas[0]))
		group.Master.Kill()
	})
	requireFailure(t, export, "a restart or a failover")
	same(t, "private users in the next export", strings.Count(mustRunOn(t, options, "", "export"), "isPrivate"), privateUsers)
}

func TestALossThatAnInstanceHasFlaggedFailsAnExportAndACheck(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"export"}, {"check", "--pace", "0"}} {
		redis := storetest.Redis(t)
		options := withPrivateUsers(t, redis.URL()+"?read_timeout=2m", store.Standalone)
		svc := servicetest.Start(t, options)
		// Once the instance has claimed the partition again, the flag may be all that shows the loss.
		result := duringScan(t, options.Command(args...), redis, func() {
			do(t, redis, "FLUSHALL")
			awaitReadiness(t, svc, "degraded")
		})
		requireFailure(t, result, "lost data")
	}
}

func TestAMovingSlotFailsAnExportAndACheck(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	options := servicetest.Options{Store: append(cluster.Flags(), "--partitions", "1")}
	// With a private user the partition has a journal, so that its status can still be read.
	mustRunOn(t, options, `{"kind":"user","userId":"bob","isPrivate":true}`+"\n"+
		edgeLines(900, `{"kind":"like","userId":"ann","entityType":"post","entityId":"%d"}`), "import", "-")

	homes := cluster.Masters[0].Client().Keys(t.Context(), "*like:fans:*").Val()
	must(t, cluster.SplitSlot(0, cluster.Masters[1], homes[:300]...))
	for _, args := range [][]string{{"export"}, {"export", "--format", "csv"}, {"check"}} {
		result := runOn(t, options, "", args...)
		requireFailure(t, result, "broke off: a slot has moved or is moving")
		if args[0] == "export" && runOn(t, servicetest.Options{}, result.Stdout, "import", "-").Status == 0 {
			t.Errorf("import took what %q left: %.300q", args, result.Stdout)
		}
	}
	must(t, cluster.SplitSlot(0, cluster.Masters[1], cluster.Masters[0].Client().Keys(t.Context(), "*socialsvc:journal").Val()...))
	requireFailure(t, runOn(t, options, "", "export"), "nothing was written: a slot has moved or is moving")

	must(t, cluster.MoveSlot(0, cluster.Masters[1], nil))
	same(t, "likes in the next export", strings.Count(mustRunOn(t, options, "", "export", "--format", "csv"), "like,ann"), 900)
}

func TestACSVExportThatFailsSaysSoInItsFile(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	options := servicetest.Options{Store: redis.Flags()}
	mustRunOn(t, options, "kind,userId,entityType,entityId\n"+edgeLines(900, "like,ann,post,%d"), "import", "-")
	do(t, redis, "SET", "like:fans:1:999", "of another type")

	export := runOn(t, options, "", "export", "--format", "csv")
	requireFailure(t, export, "the export did not finish")
	if rows := strings.Count(export.Stdout, "like,ann"); rows < 500 {
		t.Fatalf("the export failed after only %d rows", rows)
	}
	for _, flags := range [][]string{nil, {"--lenient"}, {"--where", "kind=like"}} {
		requireFailure(t, runOn(t, servicetest.Options{}, export.Stdout, append([]string{"import", "-"}, flags...)...), "the export that wrote this file failed")
	}
}

func TestAMovingSlotFailsAnImportFromThatCluster(t *testing.T) {
	t.Parallel()
	source := storetest.Cluster(t, 0)
	pipe := source.Client().Pipeline()
	for n := range 900 {
		pipe.SAdd(t.Context(), fmt.Sprint("like:entity:1:", n), "ann")
	}
	_, err := pipe.Exec(t.Context())
	must(t, err)

	args := []string{"import", "--from-redis", source.URL(), "--from-redis-mode", "cluster"}
	moved := source.Masters[0].Client().RandomKey(t.Context()).Val()
	slot, err := source.SlotOf(moved)
	must(t, err)
	must(t, source.SplitSlot(slot, source.Masters[1], moved))
	requireFailure(t, runOn(t, servicetest.Options{}, "", args...), "a slot has moved or is moving")

	must(t, source.MoveSlot(slot, source.Masters[1], nil))
	if report := mustRunOn(t, servicetest.Options{}, "", args...); !strings.Contains(report, "\n900 created") {
		t.Errorf("the next import gave %s", report[max(0, len(report)-300):])
	}
}

func TestARestartFailsAnImportFromThatRedis(t *testing.T) {
	t.Parallel()
	source := storetest.Redis(t, durable()...)
	members := make([]any, 5000)
	for n := range members {
		members[n] = fmt.Sprint("user", n)
	}
	must(t, source.Client().SAdd(t.Context(), "like:entity:1:42", members...).Err())
	client, err := store.Connect(store.Config{URL: source.URL()})
	must(t, err)
	defer func() { _ = client.Close() }()

	items := 0
	foreign := transfer.ForeignRedis{Client: client, Types: social.DefaultTypes(), Note: func(string) {}}
	for _, failure := range foreign.Items(t.Context()) {
		err = failure
		items++
		if items == 1 {
			must(t, source.Restart())
		}
	}
	if !strings.Contains(fmt.Sprint(err), "a restart or a failover") {
		t.Errorf("after %d of %d members the source gave %v", items, len(members), err)
	}
}
