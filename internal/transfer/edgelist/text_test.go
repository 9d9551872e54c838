package edgelist_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"socialsvc/internal/transfer/edgelist"
)

func utf16File(text string, bigEndian bool) string {
	var order binary.AppendByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	var file []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		file = order.AppendUint16(file, unit)
	}
	return string(file)
}

func TestInvalidTextCostsItsLine(t *testing.T) {
	const fix = " is not valid text; save the file as UTF-8, or as UTF-16 with a byte-order mark"
	for _, mark := range []string{"", "\ufeff"} {
		expect(t, mark+"userId,entityId\nzo\xeb,1\n\ufffd,2\n", likes(), `line 2: "zo\xeb,1"`+fix, "3 like <\ufffd> post <2>")
	}
	for _, half := range []string{"\x00\xd8", "\x00\xdc"} {
		file := strings.Replace(utf16File("userId,entityId\na?,1\n😀,2\n", false), "?\x00", half, 1)
		expect(t, file, likes(), `line 2: "a\xff\xff\xff,1"`+fix, "3 like <😀> post <2>")
	}
	expect(t, utf16File("userId,entityId\na,1", false)+"2", likes(), `line 2: "a,1\xff\xff\xff"`+fix)
	expect(t, utf16File("id", false)[2:], likes(), `stopped: line 1: "i\x00d\x00"`+fix)
}

func TestLongLines(t *testing.T) {
	const tooLong = "the line is longer than 65536 bytes; put one edge on each line, and leave out long columns"
	const limit = edgelist.MaxLineBytes
	for _, size := range []int{limit, limit + 1, 2*limit - 1, 2 * limit, 5 * limit} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			file := "a,1," + strings.Repeat("x", size-4) + end + "b,2,y" + end
			want := []string{"line 1: " + tooLong, "2 like <b> post <2>"}
			if size == limit {
				want[0] = "1 like <a> post <1>"
			}
			if got := readAll(strings.NewReader(file), likes("userId", "entityId", "-")); !slices.Equal(got, want) {
				t.Errorf("%d bytes and %q: got %q, want %q", size, end, got, want)
			}
		}
	}
	neverEnding := &endless{text: strings.Repeat("x", 4096)}
	if got, want := readAll(neverEnding, likes()), []string{"stopped: line 1: " + tooLong}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
