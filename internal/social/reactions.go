package social

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxReactions     = 20
	maxReactionBytes = 64
)

// selectors choose between an emoji's two looks. Keyboards differ in adding them, so none is stored.
var selectors = strings.NewReplacer("\ufe0e", "", "\ufe0f", "")

// Reactions are those that a like may carry, as the setting spells them.
type Reactions []string

// Check refuses a setting that is too long, or has a reaction twice or one that cannot be stored.
func (rs Reactions) Check() error {
	if len(rs) > maxReactions {
		return fmt.Errorf("there can be at most %d reactions, not %d", maxReactions, len(rs))
	}
	for i, reaction := range rs {
		stored, err := NormalizeReaction(reaction)
		if err != nil {
			return err
		}
		if rs[:i].Has(stored) {
			return fmt.Errorf("the reaction %q is there twice", reaction)
		}
	}
	return nil
}

// NormalizeReaction returns a reaction as it is stored.
func NormalizeReaction(reaction string) (string, error) {
	stored := selectors.Replace(reaction)
	if stored == "" || len(stored) > maxReactionBytes || !utf8.ValidString(stored) || strings.ContainsFunc(stored, unicode.IsControl) {
		return "", Errorf(UnknownReaction, "a reaction is 1 to %d bytes of text with no control characters, not %.80q", maxReactionBytes, reaction)
	}
	return stored, nil
}

func (rs Reactions) index(stored string) int {
	return slices.IndexFunc(rs, func(reaction string) bool { return selectors.Replace(reaction) == stored })
}

// Has reports whether a stored reaction is in the setting.
func (rs Reactions) Has(stored string) bool { return rs.index(stored) >= 0 }

// Spell gives a stored reaction as the setting has it, or as it is if it has left the setting.
func (rs Reactions) Spell(stored string) string {
	if stored == "" {
		return ""
	}
	if i := rs.index(stored); i >= 0 {
		return rs[i]
	}
	return stored
}

// ErrUnknown is the refusal of a reaction that is not in the setting.
func (rs Reactions) ErrUnknown(reaction string) error {
	return Errorf(UnknownReaction, "%.80q is not a reaction; the reactions are %q", reaction, []string(rs))
}
