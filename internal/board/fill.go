package board

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

const (
	// fillPace is how many entities the fill ranks in a second. A page of SCAN counts as one step.
	fillPace = 20_000
	scanPage = 1000
	// walked stands in a note for the cursor of a walk that has ended.
	walked = "done"
)

var (
	fillModule = runner.NewModule(files, "fill.lua", runner.Keys{"fill": store.FillKey}, boardModule, windowsModule)

	fillRanks  = fillModule.Writer("rank")
	noteFill   = fillModule.Writer("note")
	readNotes  = fillModule.Reader("notes")
	finishFill = fillModule.Writer("finish")
)

// fillNotes returns nothing unless the boards are still being filled.
func fillNotes(edges *edge.Repository) ([]string, error) {
	reply, err := edges.Run(runner.Call{Partition: edges.Partitions[0], Function: readNotes})
	return reply.Texts(), err
}

// server is a Redis, with the homes that it holds.
type server struct {
	scan func(cursor uint64, pattern string, page int64) (keys []string, next uint64, err error)
	// name changes when a cursor of SCAN loses its meaning: with a restart, a failover or a moved partition.
	name  string
	homes []homes
}

// homes are the keys of one kind in one partition.
type homes struct {
	partition  *store.Partition
	kind, stem string
}

// fill ranks every entity that has edges. Hooks keep each one right from then on, so it needs one walk
// of each server. It notes its cursors, and so goes on from where any instance left off.
func (s *Service) fill(ctx context.Context, first *store.Partition, _ string) error {
	pace := rate.NewLimiter(fillPace, stepSize)
	for {
		notes, err := fillNotes(s.edges)
		if err != nil || len(notes) == 0 {
			return err
		}
		servers, err := s.servers(ctx)
		if err != nil {
			return err
		}
		next := slices.IndexFunc(servers, func(at *server) bool { return !slices.Contains(notes, at.name+walked) })
		if next < 0 {
			if err = s.edges.Do(&runner.Call{Partition: first, Function: finishFill}); err == nil {
				slog.Info("the leaderboards of followers and of windows have been filled in")
			}
			return err
		}
		var cursor uint64
		for _, note := range notes {
			if text, found := strings.CutPrefix(note, servers[next].name); found {
				cursor, _ = strconv.ParseUint(text, 10, 64) // Starting again is always safe.
			}
		}
		if err := s.walk(ctx, servers[next], cursor, pace); err != nil {
			return err
		}
	}
}

func (s *Service) servers(ctx context.Context) (servers []*server, _ error) {
	byClient := map[*redis.Client]*server{}
	for _, p := range s.edges.Partitions {
		client, err := store.MasterOf(ctx, s.edges.Store, p)
		if err != nil {
			return nil, err
		}
		at := byClient[client]
		if at == nil {
			info := client.InfoMap(ctx, "server")
			if _, refused := errors.AsType[redis.Error](info.Err()); info.Err() != nil && !refused { // Serving does not need INFO.
				return nil, info.Err()
			}
			at = &server{name: info.Item("Server", "run_id") + " ", scan: func(cursor uint64, pattern string, page int64) ([]string, uint64, error) {
				return client.Scan(ctx, cursor, pattern, page).Result()
			}}
			byClient[client], servers = at, append(servers, at)
		}
		at.name += strconv.Itoa(p.Index) + ","
		for _, kind := range s.edges.Kinds {
			if slices.ContainsFunc(kind.Derived, func(part edge.Part) bool { return part.Hooks() == trendingModule }) {
				at.homes = append(at.homes, homes{p, string(kind.Name), edge.HomeKey.In(p, string(kind.Name), "")})
			}
		}
	}
	for _, at := range servers {
		at.name += " "
	}
	return servers, nil
}

// walk ranks the entities of one server, from a cursor to the end.
func (s *Service) walk(ctx context.Context, at *server, cursor uint64, pace *rate.Limiter) error {
	pattern, page := strings.NewReplacer("$1", "*", "$2", "*").Replace(edge.HomeKey.Pattern), int64(scanPage)
	if s.edges.Embedded { // Its cursor is an offset, which skips keys when others are removed.
		page = 1 << 30
	}
	for note := at.name + strconv.FormatUint(cursor, 10); note != at.name+walked; {
		if err := pace.WaitN(ctx, stepSize); err != nil {
			return err
		}
		keys, next, err := at.scan(cursor, pattern, page)
		if err == nil {
			err = s.rankHomes(ctx, at, keys, pace)
		}
		if err != nil {
			return err
		}
		before := note
		if cursor, note = next, at.name+strconv.FormatUint(next, 10); next == 0 {
			note = at.name + walked
		}
		if err := s.edges.Do(&runner.Call{Partition: s.edges.Partitions[0], Function: noteFill, Args: []string{before, note}}); err != nil {
			return err
		}
	}
	return nil
}

// rankHomes ranks the entities of those keys that are this store's homes.
func (s *Service) rankHomes(ctx context.Context, at *server, keys []string, pace *rate.Limiter) error {
	for _, h := range at.homes {
		var subjects []string
		for _, key := range keys {
			if ref, found := strings.CutPrefix(key, h.stem); found {
				if _, err := s.edges.Types.ParseRef(ref); err == nil { // A type that was added since needs no fill.
					subjects = append(subjects, h.kind+":"+ref)
				}
			}
		}
		for step := range slices.Chunk(subjects, stepSize) {
			if err := pace.WaitN(ctx, len(step)); err != nil {
				return err
			}
			if err := s.edges.Do(s.subjectsStep(h.partition, fillRanks, step)); err != nil {
				return err
			}
		}
	}
	return nil
}
