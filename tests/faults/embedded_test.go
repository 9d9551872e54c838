//go:build unix

package faults

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"socialsvc/internal/servicetest"
)

func journalOf(svc *servicetest.Service) string { return filepath.Join(svc.Options.DataDir, "journal") }

func readJournal(t *testing.T, svc *servicetest.Service) []byte {
	t.Helper()
	journal, err := os.ReadFile(journalOf(svc))
	must(t, err)
	return journal
}

func TestEmbeddedStoreKilledAndStoppedUnderLoad(t *testing.T) {
	t.Parallel()
	svc := servicetest.Start(t, servicetest.Options{})
	l, dice := startLoad(t, svc), random(0)
	for _, end := range []func(*servicetest.Service){kill, kill, (*servicetest.Service).Stop, kill} {
		end(svc)
		svc.Restart()
		l.await(10+dice.IntN(40), acknowledged)
	}
	l.finish(svc)
}

func kill(svc *servicetest.Service) { svc.Kill() }

// The store's own tests cut and damage the journal at every byte. This one follows a byte of each
// through the whole program.
func TestEmbeddedJournalDamagedAndCut(t *testing.T) {
	t.Parallel()
	svc, l := servicetest.Start(t, servicetest.Options{}), newLedger(t)
	l.expect(acknowledged, svc, write{"ann", like, post(0)})
	l.expect(acknowledged, svc, write{"ann", follow, star(0)})
	lastRecord := len(readJournal(t, svc))
	svc.User("bob").Like(post(0)).OK() // The ledger is not told, as if the crash had come before the reply.
	svc.Kill()
	journal, dice := readJournal(t, svc), random(0)

	damaged := bytes.Clone(journal)
	damaged[dice.IntN(lastRecord)] ^= 1
	must(t, os.WriteFile(journalOf(svc), damaged, 0o600))
	if result := svc.Command("serve", "--listen", "127.0.0.1:0").Run(t); result.Status == 0 || !strings.Contains(result.Stderr, "damaged") {
		t.Errorf("on a damaged journal, serve gave %+v", result)
	}
	if !bytes.Equal(readJournal(t, svc), damaged) {
		t.Error("serve changed a damaged journal")
	}

	must(t, os.WriteFile(journalOf(svc), journal[:lastRecord+dice.IntN(len(journal)-lastRecord)], 0o600))
	svc.Restart()
	l.expect(acknowledged, svc, write{"bob", toggle, post(0)})
	l.verify(svc)
}

func TestTheEmbeddedStoreWarnsPastItsSize(t *testing.T) {
	t.Parallel()
	const stated, warning = 100_000, "past its stated size"
	small := servicetest.Start(t, servicetest.Options{})
	small.User("ann").Like(post(0)).OK()
	small.Restart()

	options := servicetest.Options{DataDir: t.TempDir()}
	command := options.Command("import", "-")
	command.Stdin = strings.NewReader(edgeLines(stated+1, `{"kind":"like","userId":"u%d","entityType":"post","entityId":"1"}`))
	same(t, "the import's status", command.Run(t).Status, 0)
	awaitLog(t, servicetest.Start(t, options), warning)
	same(t, "a small store warned", strings.Contains(small.Stderr(), warning), false)
}
