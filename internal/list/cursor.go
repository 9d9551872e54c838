package list

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"socialsvc/internal/social"
)

// walk identifies one list, read in one way. A page's cursor is its last row and a checksum that
// starts from the walk, so a cursor that is damaged or from another walk is refused.
type walk uint32

// A cursor's checksum takes its first four bytes and the row's time the next eight. The id follows.
const (
	cursorTimeAt = 4
	cursorIDAt   = 12
)

func walkOf(l List, oldestFirst, known bool) walk {
	return walk(crc32.ChecksumIEEE(fmt.Append(nil, l.Key, oldestFirst, known)))
}

func (w walk) encode(last social.Row) string {
	raw := append(binary.BigEndian.AppendUint64(make([]byte, cursorTimeAt), uint64(last.Time)), last.ID...)
	binary.BigEndian.PutUint32(raw, crc32.Update(uint32(w), crc32.IEEETable, raw[cursorTimeAt:]))
	return base64.RawURLEncoding.EncodeToString(raw)
}

// decode gives the zero Row for no cursor.
func (w walk) decode(cursor string) (last social.Row, err error) {
	if cursor == "" {
		return last, nil
	}
	if raw, _ := base64.RawURLEncoding.DecodeString(cursor); len(raw) > cursorIDAt {
		last = social.Row{ID: social.ID(raw[cursorIDAt:]), Time: social.Stamp(binary.BigEndian.Uint64(raw[cursorTimeAt:]))}
	}
	if last.ID == "" || len(last.ID) > social.MaxIDBytes || w.encode(last) != cursor {
		err = social.Errorf(social.InvalidCursor, "cursor must be a nextCursor from this list, with the same order and known")
	}
	return last, err
}
