package main

import (
	"slices"
	"testing"
)

func TestARepeatableSetting(t *testing.T) {
	for _, c := range []struct {
		variable    string
		flags, want []string
	}{
		{variable: ""},
		{variable: `a,b\,c`, want: []string{`a,b\,c`}},
		{variable: ` ["a,b", "", "c"]`, want: []string{"a,b", "c"}},
		{variable: `[not JSON`, want: []string{`[not JSON`}},
		{variable: `["a", 1]`, want: []string{`["a", 1]`}},
		{variable: "null", want: []string{"null"}},
		{variable: `["a","b"]`, flags: []string{"--jwt-secret", "c,d", `--jwt-secret=["e"]`}, want: []string{"c,d", `["e"]`}},
		{variable: "a", flags: []string{"--jwt-secret="}},
	} {
		t.Setenv("SOCIALSVC_JWT_SECRET", c.variable)
		var commands cli
		_, err := newParser(&commands).Parse(append([]string{"serve"}, c.flags...))
		if got := commands.Serve.JWT.JWTSecret; err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%q and %q gave %q, %v; want %q", c.variable, c.flags, got, err, c.want)
		}
	}
}
