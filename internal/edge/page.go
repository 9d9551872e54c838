package edge

import (
	"iter"
	"slices"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

const (
	// MaxPage is the most rows that one call reads or looks up.
	MaxPage = 1000
	// RowsPerWrite is about how many rows of a list can be read for the cost of writing one edge.
	RowsPerWrite = 10
	// wholeList is a page that holds any list of the embedded store.
	wholeList = 1 << 30
)

var (
	readPage   = ListsModule.Reader("page")
	readScores = ListsModule.Reader("scores")
	readValues = ValuesModule.Reader("of")
)

// Page is part of a list, with what the script that read it saw beside it.
type Page struct {
	social.Page
	Status Status // of the list's subject
	Valued bool   // whether any of its edges may carry a value
}

// PageCall returns the call that reads part of a list, for PageOf. Its cost does not grow with the
// list or the depth, and a walk never skips or repeats a row that lasts through it.
func PageCall(list List, request social.PageRequest) *runner.Call {
	return &runner.Call{
		Partition: list.Partition, Function: readPage, Cost: request.Limit / RowsPerWrite,
		Args: []string{
			list.Subject.Ref(), list.Key, runner.Number(request.Limit + 1), runner.Flag(request.OldestFirst),
			runner.Number(request.After.Time), string(request.After.ID),
		},
	}
}

// PageOf reads the reply to a PageCall for so many rows.
func PageOf(reply runner.Reply, limit int) Page {
	rows := reply.List(2).Rows()
	return Page{social.Page{Rows: rows[:min(len(rows), limit)], Total: reply.Int(1), More: len(rows) > limit}, Status(reply.Int(0)), reply.Bool(3)}
}

// Page reads part of a list, whether or not its subject has been deleted.
func (r *Repository) Page(list List, request social.PageRequest) (Page, error) {
	call := PageCall(list, request)
	if err := r.Do(call); err != nil {
		return Page{}, err
	}
	return PageOf(call.Reply, request.Limit), nil
}

// Walk yields a list from the row after one, oldest first, in pieces of the given size. The embedded
// store sorts a whole list for each page, so there it reads the rest at once.
func (r *Repository) Walk(list List, after social.Row, size int) iter.Seq2[[]social.Row, error] {
	return func(yield func([]social.Row, error) bool) {
		request := social.PageRequest{Limit: size, OldestFirst: true, After: after}
		if r.Embedded {
			request.Limit = wholeList
		}
		for more := true; more; {
			page, err := r.Page(list, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for rows := range slices.Chunk(page.Rows, size) {
				if request.After = rows[len(rows)-1]; !yield(rows, nil) {
					return
				}
			}
			more = page.More
		}
	}
}

// Each is Walk from the start, one row at a time, until visit fails.
func (r *Repository) Each(list List, visit func(social.Row) error) error {
	for rows, err := range r.Walk(list, social.Row{}, MaxPage) {
		for i := 0; err == nil && i < len(rows); i++ {
			err = visit(rows[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Lookup returns the call that finds from 1 to MaxPage members in a list. Its reply has the score
// of each that is there.
func Lookup(list List, members ...social.ID) *runner.Call {
	args := append(make([]string, 0, 1+len(members)), list.Key)
	for _, member := range members {
		args = append(args, string(member))
	}
	return &runner.Call{Partition: list.Partition, Function: readScores, Args: args, Cost: len(members) / RowsPerWrite}
}

// Values returns the stored value, or "", of the edge behind each of up to MaxPage rows of a list.
func (r *Repository) Values(list List, rows []social.Row) ([]string, error) {
	var calls []*runner.Call
	for _, row := range rows {
		e := list.Edge(row.ID)
		if calls == nil || !list.IsHome {
			calls = append(calls, &runner.Call{Partition: r.PartitionOf(e.Entity), Function: readValues, Args: []string{string(e.Kind), e.Entity.Ref()}})
		}
		last := calls[len(calls)-1]
		last.Args, last.Cost = append(last.Args, string(e.User)), len(last.Args)/RowsPerWrite
	}
	err := r.Do(calls...)
	values := make([]string, 0, len(rows))
	for _, call := range calls {
		values = append(values, call.Reply.Texts()...)
	}
	return values, err
}
