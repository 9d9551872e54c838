package behaviour

import (
	"bufio"
	"io"
	"io/fs"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
	core "socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

// Redis's MONITOR shows each script's KEYS, and then each command that the script runs.
func TestEveryScriptDeclaresEveryKeyThatItTouches(t *testing.T) {
	t.Parallel()
	var sources strings.Builder
	for _, partitions := range []string{"1", "3"} {
		server := storetest.Redis(t)
		commands := monitor(t, server, func() {
			options := Options{Store: append(server.Flags(), "--partitions", partitions), Program: Release(t, 1)}
			s := site{redis: server.Client()}.with(Start(t, options))
			s.User("ann").With("Idempotency-Key", "old").Like(Post("old")).OK()
			s.Stop()
			must(t, server.Client().Echo(t.Context(), "begin").Err())
			s.Options.Program, s.Options.Flags = "", []string{"--dislikes", "post", "--notification-events", "--event-retention", "5"}
			s.Restart()
			s.useEveryFeature(t)
			countInSteps(t, server)
		})

		var declared []string
		for _, words := range commands[slices.IndexFunc(commands, func(words []string) bool { return words[1] == "echo" }):] {
			switch name := strings.ToUpper(words[1]); {
			case strings.HasPrefix(name, "EVAL"):
				count, err := strconv.Atoi(words[3])
				must(t, err)
				declared = words[4 : 4+count]
				sources.WriteString(words[2])
			case words[0] == "lua" && name != "TIME":
				touched := words[2:3]
				if name == "EXISTS" || name == "RENAME" {
					touched = words[2:]
				}
				if slices.ContainsFunc(touched, func(key string) bool { return !slices.Contains(declared, key) }) {
					t.Errorf("a script ran %q, and declared %q", words[1:], declared)
				}
			}
		}
	}

	internal := os.DirFS("../../internal")
	must(t, fs.WalkDir(internal, ".", func(path string, _ fs.DirEntry, err error) error {
		if source, _ := fs.ReadFile(internal, path); strings.HasSuffix(path, ".lua") && !strings.Contains(sources.String(), string(source)) {
			t.Errorf("%s never ran; have useEveryFeature use it", path)
		}
		return err
	}))
}

// useEveryFeature does so for several pairs of users, so that some share a partition and some do not.
func (s site) useEveryFeature(t *testing.T) {
	for _, n := range numbered("", 6) {
		owner, fan, item := "owner"+n, "fan"+n, Post("item"+n)
		s.backend.Publish(item, fan, epoch).OK()
		s.User(fan).With("Idempotency-Key", "tap").React(item, "love").OK()
		s.backend.SetOwner(item, owner).OK()
		s.User(fan).Dislike(item).OK()
		s.User(fan).React(item, "wow").OK()
		s.User(fan).Follow(item).OK()
		s.backend.SetPrivate(owner, true).OK()
		s.User(fan).Follow(User(owner)).OK()
		s.User(owner).Accept(fan).OK()
		s.User(owner).Follow(User(fan)).OK()
		s.User(fan).Toggle(item).OK()
		s.User(fan).Toggle(item).OK()
		s.User(fan).State(item, User(owner)).OK()
		s.User(owner).Like(item).OK()
		s.User(owner).Like(s.reply("reply"+n, "post:"+item.ID, 0, "post:topic")).OK()
		s.User(owner).Repost(item).OK()
		s.User(fan).Walk(Likers(item) + "?limit=1")
		s.User(fan).Profile(owner).OK()
		s.User(fan).AddCloseFriend(owner).OK()
		s.User(owner).AddCloseFriend(fan).OK()
		s.User(fan).Mute(owner).OK()
		s.User(fan).Block(owner).OK()
		s.backend.Notify(owner, "comment", fan, item).OK()
		s.User(owner).MarkRead("").OK()
		s.User(owner).Dismiss(fan).OK()
		s.backend.PutEntity(item, `{"audience": "public"}`).OK()
		s.load(t, "kind,userId,entityType,entityId\nlike,imported,post,"+item.ID+"\n")
		s.erase(User(fan))
		s.eraseThread(item)
	}
	for _, key := range s.keys(t, "*socialsvc:owned") {
		s.do(t, "DEL", key)
	}
	same(t, "the repair's status", s.Run("", "check", "--repair").Status, 0)
}

// countInSteps runs the one script that the service sends only to Kvrocks.
func countInSteps(t *testing.T, server *storetest.Server) {
	s := storetest.Open(t, core.Config{URL: server.URL()})
	p := s.Partitions[0]
	p.ScansForRanks = true
	var reads core.Reads
	reads.Count(p, p.Key(core.Aging), "-inf", "+inf")
	must(t, s.Read(t.Context(), &reads))
}

var monitoredWord = regexp.MustCompile(`"(\\.|[^"\\])*"`)

// monitor returns the commands that a server runs during some work, each after the client that ran it.
func monitor(t *testing.T, server *storetest.Server, work func()) (commands [][]string) {
	conn, err := net.Dial("tcp", server.Addr())
	must(t, err)
	defer func() { _ = conn.Close() }()
	_, err = io.WriteString(conn, "MONITOR\r\n")
	must(t, err)
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, 1<<20) // One line may have a whole script.
	lines.Scan()
	work()
	must(t, server.Client().Echo(t.Context(), "end").Err())
	must(t, conn.SetDeadline(time.Now().Add(Patience)))
	for lines.Scan() {
		words := []string{strings.TrimSuffix(strings.Fields(lines.Text())[2], "]")}
		for _, quoted := range monitoredWord.FindAllString(lines.Text(), -1) {
			word, err := strconv.Unquote(quoted)
			must(t, err)
			words = append(words, word)
		}
		if slices.Equal(words[1:], []string{"echo", "end"}) {
			return commands
		}
		commands = append(commands, words)
	}
	t.Fatalf("MONITOR ended early: %v", lines.Err())
	return nil
}
