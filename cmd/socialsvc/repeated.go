package main

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// repeated is a list setting whose values may hold commas. Its flag is repeated, and its variable
// is a JSON array of strings or else one value. An empty value counts as none.
type repeated []string

// Decode never refuses a value, since the parser's message would repeat it, and it may be a secret.
func (r *repeated) Decode(ctx *kong.DecodeContext) error {
	var text string
	if err := ctx.Scan.PopValueInto("string", &text); err != nil {
		return err
	}
	// The parser decodes a variable straight into the field, and a flag into a copy.
	variable := ctx.Value.Target.Addr().Interface() == any(r)
	var values []string
	if !variable || !strings.HasPrefix(strings.TrimSpace(text), "[") || json.Unmarshal([]byte(text), &values) != nil {
		values = []string{text}
	}
	*r = append(*r, slices.DeleteFunc(values, func(value string) bool { return value == "" })...)
	return nil
}
