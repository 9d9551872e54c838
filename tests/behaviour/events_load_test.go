package behaviour

import (
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestAThousandLongPollsAllWait(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		query := "wait=30&after=" + url.QueryEscape(s.latest())
		idle := s.Metric("go_goroutines")
		answers := make(chan []Reply[Page[Event]], 1)
		go func() { answers <- Together(1000, func(int) Reply[Page[Event]] { return s.backend.Events(query) }) }()
		// A request in progress has two goroutines, and a connection that has been answered has one.
		Eventually(t, "the polls to wait", func() bool { return s.Metric("go_goroutines") > idle+1900 || len(answers) > 0 })
		s.likeInTurn(post, "ann")
		outcomes := map[string]int{}
		for _, reply := range <-answers {
			page, _ := reply.Try()
			outcomes[fmt.Sprint(reply.Status, described(page.Items))]++
		}
		same(t, "outcomes", outcomes, map[string]int{"200 [like.created ann post:42]": 1000})
	})
}

// Every look at a partition reads its meta hash twice: for what it wants, and to see that no data was lost.
var metaReads = regexp.MustCompile(`cmdstat_hmget:calls=(\d+)`)

// A busy machine can only lower these counts, which are bounded by the time that has passed.
func TestWaitingConsumersShareAReaderThatStopsWithThem(t *testing.T) {
	t.Parallel()
	server := storetest.Redis(t)
	s := site{}.with(Start(t, Options{Store: append(server.Flags(), "--partitions", "8")}))
	perSecond := func(during func()) float64 {
		count := func() float64 {
			calls, _ := strconv.ParseFloat(metaReads.FindStringSubmatch(server.Client().Info(t.Context(), "commandstats").Val())[1], 64)
			return calls / 2
		}
		started, before := time.Now(), count()
		during()
		return (count() - before) / time.Since(started).Seconds()
	}
	query := "wait=4&after=" + url.QueryEscape(s.latest())
	stream, socket := s.visitor.Watch(post), s.User("ann").Socket()
	stream.Close()
	must(t, socket.Conn.CloseNow())
	s.awaitWatchers(t, 0)

	// Each poll's arrival may cost a look, and ten a second serve them all. Apart, they would take 4,000 looks a second.
	if rate := perSecond(func() { Together(50, func(int) Page[Event] { return s.backend.Events(query).OK() }) }); rate > 250 {
		t.Errorf("50 long polls took %.0f looks a second", rate)
	}
	// The monitor takes 16, and a tail or the shared reader would add 32 or 80.
	if rate := perSecond(func() { time.Sleep(3 * time.Second) }); rate > 30 {
		t.Errorf("with nobody waiting, %.0f looks a second were taken", rate)
	}
}
