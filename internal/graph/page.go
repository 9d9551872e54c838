package graph

import (
	"cmp"
	"context"
	_ "embed"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// MaxPage is the most rows in a page.
	MaxPage = store.MaxMembers
	// wholeList is a page that holds any list of the embedded store.
	wholeList = 1 << 30
	// longTie is how many rows of one time make it cheaper to find a page by its rank, where ranks are fast.
	longTie = 50
	// maxTiedPage is the most rows that a walk reads at once inside a run of one time, where ranks are slow.
	maxTiedPage = 50_000
)

//go:embed page.lua
var pageLua string

var pageScript = store.ReadScript("page.lua", pageLua)

// PageRead is the read of part of a list.
type PageRead struct {
	request social.PageRequest
	rows    store.Rows // one more than the limit, if rows follow
	total   *redis.IntCmd
}

// Page queues the read of part of the list. Its cost does not grow with the list or the depth (but see page.lua for
// equal times), and a walk never skips or repeats a row that lasts through it.
func (l List) Page(reads *store.Reads, request social.PageRequest) PageRead {
	read := PageRead{request: request}
	p, after := l.Partition, request.After
	switch {
	case after.ID != "":
		mostTied := longTie
		if p.ScansForRanks {
			mostTied = -1
		}
		read.rows = store.AsRows(reads.Script(p, request.Limit, pageScript, l.Key, request.Limit+1, request.OldestFirst, int64(after.Time), string(after.ID), mostTied))
	case request.OldestFirst:
		read.rows = reads.Rows(p, request.Limit, "zrange", l.Key, 0, request.Limit, "withscores")
	default:
		read.rows = reads.Rows(p, request.Limit, "zrevrange", l.Key, 0, request.Limit, "withscores")
	}
	return read
}

// PageWithTotal is Page that also reads the list's length.
func (l List) PageWithTotal(reads *store.Reads, request social.PageRequest) PageRead {
	read := l.Page(reads, request)
	read.total = l.Length(reads)
	return read
}

// Val returns the page. Its Total agrees with its rows, even if the list changed between the two reads.
func (r PageRead) Val() social.Page {
	rows := r.rows.Val()
	page := social.Page{Rows: rows[:min(len(rows), r.request.Limit)], Total: int64(len(rows)), More: len(rows) > r.request.Limit}
	if r.total != nil && (page.More || r.request.After.ID != "") {
		page.Total = max(page.Total, r.total.Val())
	}
	return page
}

// Err returns the failure of the read of the rows.
func (r PageRead) Err() error { return r.rows.Err() }

// ReadPage reads part of one list, without its length.
func ReadPage(ctx context.Context, s *store.Store, l List, request social.PageRequest) (social.Page, error) {
	var reads store.Reads
	page := l.Page(&reads, request)
	err := s.Read(ctx, &reads)
	return page.Val(), err
}

// Walk yields a list from the row after one, oldest first, in pieces of the given size. The embedded
// store sorts a whole list for each page, so there it reads the rest at once.
func Walk(ctx context.Context, s *store.Store, l List, after social.Row, size int) iter.Seq2[[]social.Row, error] {
	return func(yield func([]social.Row, error) bool) {
		request := social.PageRequest{Limit: size, OldestFirst: true, After: after}
		if s.Embedded {
			request.Limit = wholeList
		}
		for {
			page, err := ReadPage(ctx, s, l, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for rows := range slices.Chunk(page.Rows, size) {
				request.After = rows[len(rows)-1]
				if !yield(rows, nil) {
					return
				}
			}
			if !page.More {
				return
			}
			// Where ranks are slow, a page inside a run of one time reads all of that run, so few pages must cover it.
			if l.Partition.ScansForRanks && page.Rows[0].Time == request.After.Time {
				request.Limit = min(2*request.Limit, maxTiedPage)
			} else {
				request.Limit = size
			}
		}
	}
}

// WalkEach visits some lists in turn, each oldest first and in pages. Their first pages share a round trip.
func WalkEach(ctx context.Context, s *store.Store, lists []List, visit func(List, []social.Row) error) error {
	var reads store.Reads
	firsts := make([]PageRead, len(lists))
	for i, l := range lists {
		firsts[i] = l.Page(&reads, social.PageRequest{Limit: MaxPage, OldestFirst: true})
	}
	if err := cmp.Or(ctx.Err(), s.Read(ctx, &reads)); err != nil {
		return err
	}
	for i, l := range lists {
		first := firsts[i].Val()
		if err := visit(l, first.Rows); err != nil {
			return err
		}
		if !first.More {
			continue
		}
		for rows, err := range Walk(ctx, s, l, first.Rows[len(first.Rows)-1], MaxPage) {
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if err := visit(l, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// Each visits every row of a list, in no particular order and perhaps twice, until visit fails.
func Each(ctx context.Context, s *store.Store, l List, visit func(social.Row) error) error {
	if l.Partition.ScansForRanks { // In some sets most members have the same score.
		return s.ScanSet(ctx, l.Key, visit)
	}
	for rows, err := range Walk(ctx, s, l, social.Row{}, MaxPage) {
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
	}
	return nil
}
