package social

import (
	"testing"
	"time"
)

func TestAStampIsPrintedWithSixDigits(t *testing.T) {
	for _, s := range []Stamp{1, 999_999, 1_000_000, 1_790_000_000_000_120, MaxStamp} {
		if want := time.UnixMicro(int64(s)).UTC().Format("2006-01-02T15:04:05.000000Z"); s.String() != want {
			t.Errorf("%d is printed as %s, not %s", int64(s), s, want)
		}
	}
}
