package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"sync/atomic"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// jsonStart tells JSON Lines from a table whose first id is in braces, as a GUID can be.
var jsonStart = regexp.MustCompile(`^\s*\{\s*"`)

var dependsOnOrder = regexp.MustCompile(`(?i)"kind"\s*:\s*"(user|entity|request)"`)

// File is an edge list or JSON Lines.
type File struct {
	// Types are those of the store that the file was exported from, or nil.
	Types  social.Types
	IsJSON bool
	// Table is set once a table's Heading has been read, and Ended once nothing more changes in it.
	Table, Ended atomic.Pointer[edgelist.Reader]

	text  *bufio.Reader
	again func() io.Reader // reads the text from its start; nil unless it is the app's own JSON Lines
}

// OpenFile looks at the start of a file. It refuses an export of a later format, what is neither a table
// nor our JSON Lines and, unless lenient, a table that was drawn for people to read.
func OpenFile(file *os.File, lenient bool) (*File, error) {
	offset, seekErr := file.Seek(0, io.SeekCurrent)
	f := &File{text: buffered(edgelist.Text(file))}
	start, err := f.text.Peek(f.text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(start) == 0 {
		return nil, errors.New("the file is empty; if another command wrote it, see whether that failed")
	}
	f.IsJSON = jsonStart.Match(start)
	if err := checkFormat(start, lenient); err != nil || !f.IsJSON {
		return f, err
	}
	if f.Types, err = exportedTypes(start); err != nil || f.Types != nil {
		return f, err
	}
	if err := checkOwnLines(start); err != nil {
		return nil, err
	}
	switch {
	case seekErr == nil:
		f.again = func() io.Reader { return edgelist.Text(io.NewSectionReader(file, offset, math.MaxInt64)) }
	case dependsOnOrder.Match(start): // A pipe is kept in memory, unless it seems to have only edges.
		var whole []byte
		whole, err = io.ReadAll(f.text)
		f.again = func() io.Reader { return bytes.NewReader(whole) }
		f.text.Reset(f.again())
	}
	return f, err
}

func buffered(text io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(text, edgelist.MaxLineBytes+len("\r\n"))
}

// Items yields what the file holds.
func (f *File) Items(options edgelist.Options) Source {
	return sourceOf(func(emit func(Item) error) error {
		if f.IsJSON {
			return f.readJSON(options, emit)
		}
		return f.readTable(options, emit)
	})
}

func (f *File) readTable(options edgelist.Options, emit func(Item) error) error {
	table, err := edgelist.NewReader(f.text, options)
	if err != nil {
		return err
	}
	f.Table.Store(table)
	defer f.Ended.Store(table)
	return table.Each(func(row edgelist.Row) error { return emit(Item{Row: row}) })
}

// readJSON goes through the app's own lines once for each stage, so that what hides a thing comes before that thing.
func (f *File) readJSON(options edgelist.Options, emit func(Item) error) error {
	if options.Where != nil || options.Ignore != nil || options.Map != nil {
		return errTableFlags
	}
	if f.again == nil {
		return readLines(f.text, options, emit)
	}
	for stage, text := range []*bufio.Reader{buffered(f.again()), buffered(f.again()), f.text} {
		var order stages
		err := readLines(text, options, func(item Item) error {
			if order.of(item) != stage {
				return nil
			}
			return emit(item)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// stages puts a file's users in stage 0, its entities in 1 and its edges in 2. Blocks and deletions act on what comes
// after them, so they overtake nothing, and no entity overtakes them.
type stages struct{ highest, barrier int }

func (s *stages) of(item Item) int {
	stage := 2
	switch item.Kind {
	case userKind:
		stage = 0
	case entityKind:
		stage = max(1, s.barrier)
	case social.Block, deletionKind:
		stage = s.highest
		s.barrier = stage
	}
	s.highest = max(s.highest, stage)
	return stage
}
