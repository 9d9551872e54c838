package notify

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"

	"socialsvc/internal/social"
)

// seal writes stamps as a cursor or a marker, after a checksum that binds them to one user's inbox.
func seal(user social.ID, stamps ...social.Stamp) string {
	raw := make([]byte, crc32.Size)
	for _, stamp := range stamps {
		raw = binary.BigEndian.AppendUint64(raw, uint64(stamp))
	}
	binary.BigEndian.PutUint32(raw, crc32.ChecksumIEEE(append([]byte(user), raw[crc32.Size:]...)))
	return base64.RawURLEncoding.EncodeToString(raw)
}

// unseal reads so many stamps, or returns nil if seal did not write this text for the user.
func unseal(user social.ID, text string, count int) []social.Stamp {
	raw, _ := base64.RawURLEncoding.DecodeString(text) // What is not base64 fails the comparison below.
	if len(raw) != crc32.Size+8*count {
		return nil
	}
	stamps := make([]social.Stamp, count)
	for i := range stamps {
		stamps[i] = social.Stamp(binary.BigEndian.Uint64(raw[crc32.Size+8*i:]))
	}
	if seal(user, stamps...) != text {
		return nil
	}
	return stamps
}
