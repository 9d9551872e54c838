package edge

import (
	"crypto/sha1"
	"encoding/hex"
	"strconv"
	"strings"
)

// Digest stands for a TYPE:ID, as log.touch writes it. Several may share one.
type Digest [8]byte

// DigestOf returns the Digest of a TYPE:ID.
func DigestOf(ref string) (d Digest) {
	sum := sha1.Sum([]byte(ref))
	hex.Encode(d[:], sum[:len(d)/2])
	return d
}

// Touches are a partition's changes of access, which have no events.
type Touches struct {
	Count   int64
	digests string // of the latest, oldest first
}

func parseTouches(stored string) Touches {
	number, digests, _ := strings.Cut(stored, " ")
	count, _ := strconv.ParseInt(number, 10, 64) // The script wrote it.
	return Touches{count, digests}
}

// Since returns what was touched after an earlier Count, and whether that is still known.
func (t Touches) Since(count int64) (touched []Digest, known bool) {
	const size = int64(len(Digest{}))
	start := int64(len(t.digests)) - (t.Count-count)*size
	if start < 0 || count > t.Count {
		return nil, false
	}
	for rest := t.digests[start:]; rest != ""; rest = rest[size:] {
		touched = append(touched, Digest([]byte(rest[:size])))
	}
	return touched, true
}
