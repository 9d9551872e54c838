package edgelist

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// MaxLineBytes is the length of the longest line, and of the longest row that spans lines.
const MaxLineBytes = 64 << 10

// line is one line of a file, without its ending. One that is too long has no text.
type line struct {
	number  int
	text    string
	tooLong bool
}

// isComment reports whether the line starts with a comment mark. After a tab, which may end an
// empty cell, it is no such mark.
func (l line) isComment() bool {
	text := tab.skipPadding(l.text)
	return text != "" && (text[0] == '#' || text[0] == '%')
}

// isEmpty reports whether the line holds nothing but blanks and separators.
func (l line) isEmpty() bool {
	return !l.tooLong && strings.Trim(l.text, separators) == ""
}

// lines reads lines that end in LF, CRLF or CR, and holds only those that were peeked at.
// bufio.ScanLines knows no CR alone, and would end the reading at a line that is too long.
type lines struct {
	scanner   *bufio.Scanner
	count     int
	ahead     []line
	midLine   bool // whether the scanner's last token stopped short of its line's end
	abandoned bool // whether the text has ended at an abandonedLine
}

func newLines(text io.Reader) *lines {
	ls := &lines{scanner: bufio.NewScanner(text)}
	ls.scanner.Buffer(make([]byte, 2*MaxLineBytes), 2*MaxLineBytes)
	ls.scanner.Split(ls.cut)
	return ls
}

// next takes a line. When there is none, see err.
func (ls *lines) next() (line, bool) {
	if len(ls.ahead) == 0 {
		return ls.scan()
	}
	first := ls.ahead[0]
	ls.drop(1)
	return first, true
}

// peek returns the line that next would give after i others.
func (ls *lines) peek(i int) (line, bool) {
	for len(ls.ahead) <= i {
		l, ok := ls.scan()
		if !ok {
			return line{}, false
		}
		ls.ahead = append(ls.ahead, l)
	}
	return ls.ahead[i], true
}

// drop takes n lines that were peeked at.
func (ls *lines) drop(n int) { ls.ahead = ls.ahead[n:] }

// err is the failure that cut the text short, if one did.
func (ls *lines) err() error {
	if ls.abandoned {
		return errAbandoned
	}
	return ls.scanner.Err()
}

func (ls *lines) scan() (line, bool) {
	for !ls.abandoned {
		restOfLongLine := ls.midLine
		// After a failure the scanner offers half a line, which could pass for a whole row.
		if !ls.scanner.Scan() || ls.scanner.Err() != nil {
			return line{}, false
		}
		if restOfLongLine {
			continue
		}
		ls.count++
		if len(ls.scanner.Bytes()) > MaxLineBytes {
			return line{number: ls.count, tooLong: true}, true
		}
		ls.abandoned = string(ls.scanner.Bytes()) == abandonedLine
		// Files that were joined end to end have a byte-order mark at each seam.
		return line{number: ls.count, text: strings.TrimPrefix(ls.scanner.Text(), "\ufeff")}, !ls.abandoned
	}
	return line{}, false
}

// cut is the scanner's split function. It gives a line that is too long in pieces.
func (ls *lines) cut(data []byte, atEOF bool) (advance int, token []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	ls.midLine = end < 0 && len(data) > MaxLineBytes
	switch {
	case ls.midLine, end < 0 && atEOF && len(data) > 0:
		return len(data), data, nil
	case end < 0:
		return 0, nil, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case data[end] == '\r' && end == len(data)-1 && !atEOF: // an LF may follow
		ls.midLine = end > MaxLineBytes
		if ls.midLine {
			return end, data[:end], nil
		}
		return 0, nil, nil
	}
	return end + 1, data[:end], nil
}
