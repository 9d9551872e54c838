// Command bench measures socialsvc against PostgreSQL tables, the plain Redis recipe and other builds, on servers
// that it starts on loopback. Run it from the repository's root. docs/performance.md has the method and the figures.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// options are the flags of a run.
type options struct {
	only, loads    []string
	versus, rival  string
	rounds         int
	round          time.Duration
	shrink         int
	seed           uint64
	users, follows int
}

// lab is one run of the benchmark.
type lab struct {
	options
	build   build // the one that commands run
	folder  string
	callers callers
	opened  map[string]uint64 // connections so far, by address
	closers []func()
}

var sections = map[string]func(*lab){
	"postgres":    (*lab).againstPostgres,
	"recipe":      (*lab).againstTheRecipe,
	"timelines":   (*lab).timelines,
	"places":      (*lab).places,
	"import":      (*lab).imports,
	"cluster":     (*lab).cluster,
	"kvrocks":     (*lab).againstRedis,
	"settings":    (*lab).settings,
	"celebrity":   (*lab).celebrity,
	"sizing":      (*lab).sizing,
	"suggestions": (*lab).suggestions,
	"watchers":    (*lab).watchers,
	"embedded":    (*lab).embedded,
}

func main() {
	log.SetFlags(0)
	l := lab{options: parseFlags(), opened: map[string]uint64{}}
	if l.rival != "" {
		log.Fatal(serveBaseline(l.rival))
	}

	l.folder = must(os.MkdirTemp("", "socialsvc-bench-"))
	defer func() { _ = os.RemoveAll(l.folder) }()
	l.callers = newCallers(shortID, userCount)
	l.build = build{"socialsvc", filepath.Join(l.folder, "socialsvc")}
	run(exec.Command("go", "build", "-buildvcs=false", "-o", l.build.program, "socialsvc/cmd/socialsvc"))
	for _, name := range l.only {
		fmt.Printf("\n## %s\n", name)
		l.scoped(func() { sections[name](&l) })
	}
}

func parseFlags() (o options) {
	names := slices.Sorted(maps.Keys(sections))
	only := flag.String("only", strings.Join(names, ","), "the sections to run")
	onlyLoads := flag.String("loads", strings.Join(loads, ","), "the loads of the section postgres")
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of its community")
	flag.IntVar(&o.users, "users", 5000, "the users of its community")
	flag.IntVar(&o.follows, "follows", 100, "about how many the median user of its community follows")
	flag.StringVar(&o.versus, "versus", "", "another build of socialsvc to measure too, in the sections postgres, recipe, timelines, import, cluster and kvrocks")
	flag.IntVar(&o.rounds, "rounds", 31, "rounds for each contender")
	flag.DurationVar(&o.round, "round", 500*time.Millisecond, "length of a round")
	flag.IntVar(&o.shrink, "shrink", 1, "divide the sizes of the data by this, for a quick look")
	flag.StringVar(&o.rival, "rival", "", "serve as the baseline on this Redis URL; the benchmark does this itself")
	flag.Parse()

	o.only = chosen("-only", *only, names)
	o.loads = chosen("-loads", *onlyLoads, loads)
	if o.rounds < 1 || o.round <= 0 || o.shrink < 1 || o.follows < 1 {
		log.Fatal("-rounds, -round, -shrink and -follows must be positive")
	}
	if slices.Contains(o.only, "postgres") && o.users/o.shrink < leastUsers {
		log.Fatalf("-users divided by -shrink must be at least %d", leastUsers)
	}
	if _, err := exec.LookPath(o.versus); o.versus != "" && err != nil {
		log.Fatalf("-versus: %v", err)
	}
	return o
}

// chosen splits a flag's list at its commas, and ends the program if an item is not known.
func chosen(name, list string, known []string) []string {
	items := strings.Split(list, ",")
	for _, item := range items {
		if !slices.Contains(known, item) {
			log.Fatalf("%s: %q is not one of %s", name, item, strings.Join(known, ", "))
		}
	}
	return items
}

// scoped runs measure, and then ends every server that it started.
func (l *lab) scoped(measure func()) {
	defer func(outer int) {
		for _, end := range slices.Backward(l.closers[outer:]) {
			end()
		}
		l.closers = l.closers[:outer]
	}(len(l.closers))
	measure()
}

// check ends the benchmark on any failure, since figures from a run with one would mislead.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}
