package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

var (
	errLongLine   = fmt.Errorf("the line is longer than %d bytes; write one object on each line", edgelist.MaxLineBytes)
	errTableFlags = errors.New("--where, --ignore and --map name the columns of a table, and this is JSON Lines; leave them out")
	errCutShort   = errors.New(`the export was cut short: it lacks its last line, {"kind":"end"}`)
)

// exportedTypes returns the types in the header that text starts with, or nil if it has none.
func exportedTypes(text []byte) (social.Types, error) {
	var header line
	_ = json.NewDecoder(bytes.NewReader(text)).Decode(&header) // A bad line is listed when its turn comes.
	if header.Kind != headerKind {
		return nil, nil
	}
	if header.Format > exportFormat {
		return nil, fmt.Errorf("the export has format %d, and this program reads format %d; upgrade socialsvc", header.Format, exportFormat)
	}
	types, err := social.ParseTypes(header.EntityTypes)
	if header.Format < 1 || err != nil {
		return nil, fmt.Errorf(`line 1: the header needs "format":%d and "entityTypes" as export wrote them`, exportFormat)
	}
	return types, nil
}

// checkOwnLines fails for another program's JSON, in which no line of the file's start is one of ours.
func checkOwnLines(start []byte) (cause error) {
	if len(start) > edgelist.MaxLineBytes && !bytes.ContainsAny(start[1:], "[{\n") {
		return nil // One flat line that is too long says nothing about the rest.
	}
	for text := range bytes.Lines(bytes.TrimSpace(start)) {
		_, err := parseLine(string(bytes.TrimSpace(text)))
		if err == nil || dependsOnOrder.Match(text) {
			return nil
		}
		cause = cmp.Or(cause, err)
	}
	return fmt.Errorf("the file is JSON, not a table or the JSON Lines that export writes (%w); %s", cause, pickFields)
}

// readLines reads JSON Lines. Lines written by hand need no header, and then no end either.
func readLines(text *bufio.Reader, options edgelist.Options, emit func(Item) error) error {
	var header line // of the export that is being read, until its end
	for number := 1; ; number++ {
		raw, tooLong, err := readLine(text)
		switch {
		case errors.Is(err, io.EOF) && header.Kind == headerKind:
			return errCutShort
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case raw == "" && !tooLong:
			continue
		}

		l, fault := parseLine(raw)
		var item Item
		switch {
		case tooLong:
			fault = errLongLine
		case fault != nil:
			fault = fmt.Errorf("%w; write one object on each line, with the fields that export writes", fault)
		case l.Kind == headerKind || l.Kind == endKind:
			header = l
			continue
		default:
			item, fault = l.item(options)
		}
		if fault != nil {
			item = salvage(raw, options)
		}
		item.Line = number
		item.Fault = fault
		item.Exported = header.Kind == headerKind
		item.AfterBlocks = header.Format >= blocksFirstFormat
		if !tooLong {
			item.Text = raw
		}
		if err := emit(item); err != nil {
			return err
		}
	}
}

// readLine returns the next line without the spaces around it, or the start of one that is too long.
func readLine(text *bufio.Reader) (line string, tooLong bool, err error) {
	raw, tooLong, err := text.ReadLine()
	line = string(bytes.TrimSpace(raw))
	for more := tooLong; more; {
		_, more, _ = text.ReadLine() // The next read meets a failure again.
	}
	return line, tooLong, err
}
