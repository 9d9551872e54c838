package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"socialsvc/internal/transfer"
)

// rejects copies a file's refused rows, as they stand and under its header, so that they can be
// corrected and imported with the same flags. The copy is in UTF-8.
type rejects struct {
	source  *transfer.File
	file    *os.File
	out     *bufio.Writer // keeps its first error for end
	started bool
	tooLong int
}

// createRejects refuses to empty the file that is being read.
func createRejects(path string, input *os.File, source *transfer.File) (*rejects, error) {
	read, _ := input.Stat() // A file that cannot be described is the same as no other.
	if target, err := os.Stat(path); err == nil && os.SameFile(read, target) {
		return nil, fmt.Errorf("%s is the file being imported; name another", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	return &rejects{source: source, file: file, out: bufio.NewWriter(file)}, nil
}

func (r *rejects) add(item transfer.Item) {
	if item.Text == "" {
		r.tooLong++
		return
	}
	r.write(item.Text + "\n")
}

func (r *rejects) write(text string) {
	if table := r.source.Table.Load(); table != nil && !r.started {
		text = table.Heading + text
	}
	r.started = true
	_, _ = r.out.WriteString(text)
}

// end closes the copy. It fails if a row could not be copied.
func (r *rejects) end() (err error) {
	r.write("")
	if r.tooLong > 0 {
		err = fmt.Errorf("%d of the refused lines are too long to copy; take them from the file itself", r.tooLong)
	}
	return errors.Join(r.out.Flush(), r.file.Close(), err)
}
