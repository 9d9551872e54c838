package transfer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// Rejects copies a file's refused rows, as they stand and under its header, so that they can be
// corrected and imported with the same flags.
type Rejects struct {
	file    *File
	out     *bufio.Writer // keeps its first error for End
	started bool
	tooLong int
}

// Rejects starts such a copy, in UTF-8.
func (f *File) Rejects(w io.Writer) *Rejects { return &Rejects{file: f, out: bufio.NewWriter(w)} }

// Add copies the row of an item that the file gave.
func (r *Rejects) Add(item Item) {
	if r.start(); item.Text == "" {
		r.tooLong++
		return
	}
	_, _ = r.out.WriteString(item.Text + "\n")
}

func (r *Rejects) start() {
	if !r.started && r.file.table != nil {
		_, _ = r.out.WriteString(r.file.table.Heading())
	}
	r.started = true
}

// End writes what is buffered. It fails if a row could not be copied.
func (r *Rejects) End() (err error) {
	if r.file.report.Load() != nil { // Until then the header may still be being read.
		r.start()
	}
	if r.tooLong > 0 {
		err = fmt.Errorf("%d of the refused lines are too long to copy; take them from the file itself", r.tooLong)
	}
	return errors.Join(r.out.Flush(), err)
}
