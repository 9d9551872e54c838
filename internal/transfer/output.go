package transfer

import (
	"bufio"
	"encoding/json"
	"io"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// Output is an export being written in one format. It is not whole until it has been ended.
type Output struct {
	Write func(Item) error
	End   func() error
	// Abandon stops a failed export after its last whole line, in such a way that an import of it fails too.
	Abandon func()

	isTable bool
}

// JSONLines starts an export that loses nothing.
func JSONLines(w io.Writer, types social.Types) Output {
	buffer := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	// The buffer keeps its first error, so a later write or the flush returns it.
	_ = encoder.Encode(line{Kind: headerKind, Format: exportFormat, EntityTypes: types.String()})
	return Output{
		Write: func(item Item) error { return encoder.Encode(lineOf(item, types)) },
		End: func() error {
			_ = encoder.Encode(line{Kind: endKind})
			return buffer.Flush()
		},
		Abandon: func() { _ = buffer.Flush() }, // The export's own failure is the one to report.
	}
}

// CSV starts an export of the edges alone.
func CSV(w io.Writer, withReactions bool) Output {
	table := edgelist.NewWriter(w, withReactions)
	return Output{
		Write: func(item Item) error {
			if !item.isEdge() {
				return nil
			}
			return table.Write(item.Edge, item.Time, item.Value)
		},
		End: table.Flush, Abandon: table.Abandon, isTable: true,
	}
}
