package behaviour

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// jsonLines joins some lines that are written with ' for ".
func jsonLines(lines ...string) string {
	return strings.ReplaceAll(strings.Join(lines, "\n"), "'", `"`) + "\n"
}

// importAfterDryRun imports a file, and holds a dry run before it to the same report.
func importAfterDryRun(t *testing.T, store Options, file string, flags ...string) Result {
	t.Helper()
	dry := importInto(t, store, file, append(flags, "--dry-run")...)
	dry.Stdout = strings.TrimPrefix(dry.Stdout, "dry run, nothing written: ")
	result := importInto(t, store, file, flags...)
	same(t, "the dry run", dry, result)
	return result
}

// storedEntities lists the ids of a store's registered entities, in the order of an export.
func storedEntities(t *testing.T, store Options) string {
	t.Helper()
	var ids []string
	for _, line := range store.Command("export").Run(t).Lines(`{"kind":"entity"`) {
		_, rest, _ := strings.Cut(line, `"entityId":"`)
		ids = append(ids, rest[:strings.IndexByte(rest, '"')])
	}
	return strings.Join(ids, " ")
}

func TestARefusedUserHoldsBackTheirPostsAndRequests(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		file := sampleFile(t, "private-as-1.jsonl")
		refused := s.Run(file, "import", "-")
		sameSummary(t, refused, 1, "0 created, 0 already there, 3 refused")
		for _, part := range []string{"isPrivate must be true or false", "line 2: held back, because line 1 ", "line 3: held back, because line 1 "} {
			mentions(t, refused.Stderr, part)
		}
		same(t, "access to the post", s.backend.Access("cy", Post("1")).OK().Items[0].Reason, "unregistered")

		s.load(t, strings.Replace(file, ":1}", ":true}", 1))
		same(t, "bob", s.relation("bob", "ann"), "request")
		same(t, "bob's access", s.backend.Access("bob", Post("1")).OK().Items[0].Reason, "private")
	})
}

func TestARefusedLineHoldsBackWhatItMayHide(t *testing.T) {
	t.Parallel()
	rest := []string{
		`{'kind':'entity','entityType':'post','entityId':'a','ownerId':'ann'}`,
		`{'kind':'entity','entityType':'post','entityId':'b','ownerId':'bob'}`,
		`{'kind':'like','userId':'cy','entityType':'post','entityId':'a','createdAt':1714554000}`,
		`{'kind':'like','userId':'ann','entityType':'post','entityId':'b','createdAt':1714554000}`,
		`{'kind':'request','userId':'cy','entityId':'ann','createdAt':1714554000}`,
		`{'kind':'follow','userId':'ann','entityType':'user','entityId':'bob','createdAt':1714554000}`,
		`{'kind':'mute','userId':'di','entityId':'ann','createdAt':1714554000}`,
	}
	const (
		mute       = "mute di user ann"
		follows    = "follow ann user bob; follow cy user ann; "
		withoutAnn = "like ann post b; " + mute
		withoutA   = follows + withoutAnn
		everything = follows + "like ann post b; like cy post a; " + mute
	)
	for name, c := range map[string]struct{ line, entities, edges string }{
		"a misspelt field":    {`{'kind':'user','userId':'ann','private':true}`, "b", withoutAnn},
		"a bad picture":       {`{'kind':'user','userId':'ann','avatarUrl':'x','isPrivate':true}`, "b", withoutAnn},
		"a misspelt kind":     {`{'kind':'users','userId':'ann','isPrivate':true}`, "b", withoutAnn},
		"no JSON":             {`{'kind':'user','isPrivate':True,'userId':'ann',}`, "b", withoutAnn},
		"bad bytes":           {"{'kind':'user','name':'\xe9','userId':'ann','isPrivate':true}", "b", withoutAnn},
		"a long line":         {`{'kind':'user','userId':'ann','name':'` + strings.Repeat("x", 70_000) + `'}`, "b", withoutAnn},
		"a user with no id":   {`{'kind':'user','userId':'an`, "", mute},
		"no kind and no id":   {`{'ki`, "", "follow ann user bob; " + mute},
		"two lines in one":    {`{'kind':'user','userId':'di'}{'kind':'user','userId':'ann','isPrivate':true}`, "", "follow ann user bob; " + mute},
		"no opening brace":    {`'kind':'user','userId':'ann','isPrivate':true}`, "b", withoutAnn},
		"a list":              {`['user','ann',true]`, "", "follow ann user bob; " + mute},
		"a user as an entity": {`{'kind':'entity','entityType':'user','entityId':'ann','isPrivate':true}`, "b", withoutAnn},
		"a bad audience":      {`{'kind':'entity','entityType':'post','entityId':'a','audience':'friends'}`, "b", withoutA},
		"a misspelt type":     {`{'kind':'entity','entityType':'psot','entityId':'a','audience':'owner'}`, "b", withoutA},
		"a post with no id":   {`{'kind':'entity','entityType':'post','audience':'owner'}`, "", follows + mute},
		"a bad block":         {`{'kind':'block','userId':'ann','entityId':'cy','createdAt':'today'}`, "b", withoutAnn},
		"a bad like":          {`{'kind':'like','userId':'ann','entityType':'post','entityId':'a','createdAt':'today'}`, "a b", everything},
		"a like that was cut": {`{'kind':'like','userId':'an`, "a b", everything},
		"an unknown edge":     {`{'kind':'poke','userId':'ann','entityType':'post','entityId':'a'}`, "a b", everything},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := Options{DataDir: t.TempDir()}
			result := importAfterDryRun(t, store, jsonLines(`{'kind':'user','userId':'ed'}`, c.line)+jsonLines(rest...))
			same(t, "the status", result.Status, 1)
			same(t, "the entities", storedEntities(t, store), c.entities)
			same(t, "the edges", storedEdges(t, store), c.edges)
			same(t, "lines that name another cause", strings.Count(result.Stderr, "held back"), strings.Count(result.Stderr, "because line 2 "))
		})
	}
}

func TestTheOrderOfLinesShowsNothing(t *testing.T) {
	t.Parallel()
	lines := strings.Split(strings.TrimSpace(sampleFile(t, "private-as-1.jsonl")), "\n")
	lines = append(lines, `{"kind":"like","userId":"cy","entityType":"post","entityId":"1"}`)
	slices.Reverse(lines)
	file := strings.Join(lines[:3], "\n") + "\n" + likeLines(1100) + lines[3] + "\n"

	for _, source := range []string{"a pipe", "a file"} {
		store, path := Options{DataDir: t.TempDir()}, filepath.Join(t.TempDir(), "lines")
		load := func(text string) Result {
			if source == "a pipe" {
				return importInto(t, store, text)
			}
			must(t, os.WriteFile(path, []byte(text), 0o600))
			return store.Command("import", path).Run(t)
		}
		refused := load(file)
		sameSummary(t, refused, 1, "1100 created, 0 already there, 4 refused")
		same(t, "lines held back in "+source, strings.Count(refused.Stderr, "because line 1104 "), 3)
		sameSummary(t, load(strings.Replace(file, ":1}", ":true}", 1)), 0, "4 created, 1100 already there")
		mentions(t, storedEdges(t, store), "request bob user ann")
	}
}

func TestABadBlockInATableHoldsBackWhatItWouldRefuse(t *testing.T) {
	t.Parallel()
	store := Options{DataDir: t.TempDir()}
	const file = "kind,userId,entityId,createdAt\nblock,ann,bob,today\nfollow,bob,ann,\nfollow,bob,cy,\n"
	mentions(t, importInto(t, store, file, "--type", "user").Stderr, "line 3: held back, because line 2 ")
	same(t, "the edges", storedEdges(t, store), "follow bob user cy")
}

func TestADryRunJudgesRecordsByEarlierLines(t *testing.T) {
	t.Parallel()
	store := Options{DataDir: t.TempDir()}
	sameSummary(t, importInto(t, store, jsonLines(`{'kind':'user','userId':'ann','name':'Ann'}`)), 0, "1 created")
	sameSummary(t, importAfterDryRun(t, store, jsonLines(
		`{'kind':'user','userId':'ann','name':'Ann'}`,
		`{'kind':'user','userId':'ann','name':'Anne'}`,
		`{'kind':'user','userId':'ann','name':'Anne'}`,
		`{'kind':'deletion','entityType':'user','entityId':'gone'}`,
		`{'kind':'entity','entityType':'post','entityId':'1','ownerId':'gone'}`,
		`{'kind':'entity','entityType':'post','entityId':'2','ownerId':'ann'}`,
		`{'kind':'deletion','entityType':'post','entityId':'2'}`,
		`{'kind':'like','userId':'gone','entityType':'post','entityId':'3'}`,
		`{'kind':'notification_settings','userId':'ann','types':{'like':'off'}}`,
		`{'kind':'notification_settings','userId':'ann','types':{'like':'off'}}`,
	)), 1, "4 created, 3 already there, 3 refused")
}
