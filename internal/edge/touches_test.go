package edge

import (
	"slices"
	"testing"
)

func TestTouchesSince(t *testing.T) {
	a, b := DigestOf("1:a"), DigestOf("3:b")
	touches := parseTouches("7 " + string(a[:]) + string(b[:]))
	for count, want := range map[int64][]Digest{4: nil, 5: {a, b}, 6: {b}, 7: {}, 8: nil} {
		if got, known := touches.Since(count); !slices.Equal(got, want) || known != (want != nil) {
			t.Errorf("since %d: got %s, %t; want %s", count, got, known, want)
		}
	}
}
