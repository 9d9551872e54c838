package runner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"socialsvc/internal/store"
)

// Keys are the keys that a module uses. In its Lua, keys.NAME is the key's name in the partition, or a
// function that gives it if the pattern has arguments. There is no such table, so it cannot be indexed.
type Keys map[string]store.Key

var (
	keyUse      = regexp.MustCompile(`\bkeys\.(\w+)`)
	keyArgument = regexp.MustCompile(`\$(\d)`)
	// plainKeyCall has arguments that are only names and texts, perhaps joined.
	plainKeyCall = regexp.MustCompile(`\bkeys\.(\w+)\(([\w.']+(?:(?:, | \.\. )[\w.']+)*)\)`)
)

// spellKeys rewrites a module's uses of its keys. A plain call becomes the joining of the key's parts, and any
// other use that of a local, which it declares.
func spellKeys(keys Keys, source string, format int) (locals, rewritten string) {
	source = plainKeyCall.ReplaceAllStringFunc(source, func(call string) string {
		match := plainKeyCall.FindStringSubmatch(call)
		key, arguments := keys[match[1]], strings.Split(match[2], ", ")
		if strings.Count(key.Pattern, "$") != len(arguments) {
			return call // Lua reports a key that is not declared.
		}
		return "(" + joinKey(key, format, arguments) + ")"
	})
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if !strings.Contains(source, "keys."+name) {
			continue
		}
		arguments := []string{"a", "b", "c"}[:strings.Count(keys[name].Pattern, "$")]
		value := joinKey(keys[name], format, arguments)
		if len(arguments) > 0 {
			value = fmt.Sprintf("function(%s) return %s end", strings.Join(arguments, ", "), value)
		}
		locals += "local keys_" + name + " = " + value + " "
	}
	return locals, keyUse.ReplaceAllString(source, "keys_$1")
}

// joinKey returns the Lua that builds a key from some expressions.
func joinKey(key store.Key, format int, arguments []string) string {
	joined := keyArgument.ReplaceAllStringFunc(literal(key.PatternIn(format)), func(argument string) string {
		return `" .. ` + arguments[argument[1]-'1'] + ` .. "`
	})
	return strings.ReplaceAll("PREFIX .. "+joined, ` .. ""`, "")
}
