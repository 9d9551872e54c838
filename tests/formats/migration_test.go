package formats

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// requireWhole starts the service, which finishes any migration, and holds it to its data set.
func requireWhole(t *testing.T, options Options, file string) {
	t.Helper()
	svc := Start(t, options)
	settle(t, svc)
	requireContents(t, svc, file)
	same(t, "a loss was reported", svc.Metric("socialsvc_repair_needed")+svc.Metric("socialsvc_data_loss_total"), 0)
	svc.RequireClean()
	svc.Kill()
}

func isListening(p *Process) bool { return strings.Contains(p.Stdout(), "is listening") }

func TestRivalInstancesMigrateOneStore(t *testing.T) {
	onEachOldStore(t, func(t *testing.T, s oldStore) {
		var rivals []*Process
		for _, master := range s.masters { // This lines them up at their first write.
			must(t, master.Client().Do(t.Context(), "CLIENT", "PAUSE", 300, "WRITE").Err())
		}
		for range 3 {
			rivals = append(rivals, s.Command("serve", "--listen", "127.0.0.1:0").Start(t))
		}
		listening := 0
		for _, rival := range rivals {
			Eventually(t, "a rival to listen or end", func() bool { return isListening(rival) || !rival.Running() })
			if isListening(rival) {
				listening++
			}
			if strings.Contains(rival.Stderr(), "ERROR") {
				t.Errorf("a rival logged %s", rival.Stderr())
			}
		}
		same(t, "rivals that listen", listening, map[bool]int{true: 1, false: 3}[s.masters == nil])
		for _, rival := range rivals {
			rival.Kill()
		}
		requireWhole(t, s.Options, s.file)
	})
}

// One Redis can hold the cluster's data set too, and so shows every step between partitions.
func TestAMigrationKilledAfterEachWrite(t *testing.T) {
	onEachOldFormat(t, func(t *testing.T, _ int, folder string) {
		for _, name := range []string{"redis", "cluster"} {
			t.Run(name, func(t *testing.T) { killAfterEachWrite(t, "", filepath.Join(folder, name)) })
		}
	})
}

func TestAMigrationThatAnOlderReleaseLeftUnfinished(t *testing.T) {
	killAfterEachWrite(t, Release(t, 3), filepath.Join("testdata", "format-2", "cluster"))
}

// killAfterEachWrite kills a program, or with "" the present one, while it migrates a data set.
func killAfterEachWrite(t *testing.T, program, file string) {
	t.Parallel()
	server := storetest.Redis(t)
	for steps, finished := 1, false; !finished && !t.Failed(); steps++ {
		must(t, server.Client().FlushAll(t.Context()).Err())
		load(t, server.Client(), file)
		gate := newGate(t, server, steps)
		options := Options{Store: []string{"--redis-url", "redis://" + gate.Addr().String()}, Program: program}
		process := options.Command("serve", "--listen", "127.0.0.1:0").Start(t)
		Eventually(t, "the migration to get so far", func() bool { return gate.isShut() || isListening(process) })
		finished = isListening(process)
		process.Kill()
		gate.shut()
		same(t, "the migration needed no step", finished && steps == 1, false)
		requireWhole(t, Options{Store: server.Flags()}, file)
	}
}

func TestAnEmbeddedMigrationCutAtEachRecord(t *testing.T) { onEachOldFormat(t, cutAtEachRecord) }

func cutAtEachRecord(t *testing.T, _ int, folder string) {
	file := filepath.Join(folder, "journal")
	options := dataSet{}.restore(t, file)
	migrate := options.Command("import", "-") // Serve would go on to end a deletion, which compacts the journal.
	migrate.Stdin = strings.NewReader(`{"kind":"user","userId":"nobody"}`)
	same(t, "the status of the import", migrate.Run(t).Status, 0)
	path := filepath.Join(options.DataDir, "journal")
	journal, cuts := []byte(read(t, path)), 0
	// A record has a header of 12 bytes, which starts with the length of the rest.
	for end := bytes.IndexByte(journal, '\n') + 1; end+12 <= len(journal) && cuts < 5; {
		end = min(len(journal), end+12+int(binary.BigEndian.Uint32(journal[end:])))
		if bytes.Contains(journal[:end], []byte(" migrating")) {
			cuts++
			for _, length := range []int{end - 1, end} {
				must(t, os.WriteFile(path, journal[:length], 0o600))
				requireWhole(t, options, file)
			}
		}
	}
	same(t, "the journal holds the migration", cuts > 0, true)
}

func TestAMigrationWithoutRenameChangesNothing(t *testing.T) {
	t.Parallel()
	cluster, file := storetest.Cluster(t, 0), filepath.Join(formatOne, "cluster")
	load(t, cluster.Client(), file)
	allow := func(rule string) {
		must(t, cluster.Masters[2].Client().Do(t.Context(), "ACL", "SETUSER", "default", rule).Err())
	}
	allow("-rename")
	before, options := dump(t, cluster.Masters...), Options{Store: cluster.Flags()}
	if result := options.Command("serve", "--listen", "127.0.0.1:0").Run(t); result.Status != 1 || !strings.Contains(result.Stderr, "+rename") {
		t.Errorf("serve gave %+v", result)
	}
	same(t, "the store", string(dump(t, cluster.Masters...)), string(before))

	allow("+rename")
	Start(t, options).Stop()
	allow("-rename")
	requireWhole(t, options, file)
}

// The release is killed with news that it has yet to deliver and, with several partitions, perhaps in its outboxes.
func TestInboxesKeepTheirRowsAndTheirWaitingNews(t *testing.T) {
	t.Parallel()
	for _, from := range []struct{ format, partitions int }{{2, 1}, {2, 4}, {3, 1}, {3, 4}} {
		t.Run(fmt.Sprintf("format-%d/%d", from.format, from.partitions), func(t *testing.T) {
			t.Parallel()
			svc := Start(t, Options{Store: append(storetest.Redis(t).Flags(), "--partitions", fmt.Sprint(from.partitions)), Program: Release(t, from.format)})
			inbox := func() []Notification { return svc.User("ann").Notifications("").OK().Items }
			like := func(id string) {
				svc.Backend().SetOwner(Post(id), "ann").OK()
				svc.User("bob").With("Idempotency-Key", id).React(Post(id), "love").OK()
			}
			like("read")
			Eventually(t, "the first row", func() bool { return len(inbox()) == 1 })
			svc.User("ann").MarkRead("").OK()
			read := inbox()[0]
			first := svc.User("bob").With("Idempotency-Key", "read").React(Post("read"), "love").OK()
			for i := range 8 {
				like(fmt.Sprint(i))
			}
			svc.Kill()

			svc.Options.Program = ""
			svc.Restart()
			Eventually(t, "the waiting news", func() bool { return len(inbox()) == 9 })
			same(t, "the row that had been read", inbox()[8], read)
			same(t, "unread rows", svc.User("ann").Unread().OK().UnreadCount, 8)
			same(t, "a replayed reaction", svc.User("bob").With("Idempotency-Key", "read").React(Post("read"), "love").OK(), first)
			svc.RequireClean()
		})
	}
}

func TestARunningInstanceMigratesABackupOfAnOlderFormatAndReportsTheLoss(t *testing.T) {
	onEachOldFormat(t, func(t *testing.T, _ int, folder string) {
		server, file := storetest.Redis(t, "--save", ""), filepath.Join(folder, "redis")
		load(t, server.Client(), file)
		must(t, server.Client().Save(t.Context()).Err())
		svc := Start(t, Options{Store: server.Flags()})
		svc.User("new").Like(post).OK()
		must(t, server.Restart())

		Eventually(t, "the loss to be reported", func() bool { return svc.Metric("socialsvc_repair_needed") == 1 })
		run(t, svc.Options, nil, "check", "--repair")
		settle(t, svc)
		requireContents(t, svc, file)
	})
}
