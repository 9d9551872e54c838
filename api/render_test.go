package api

import (
	"bytes"
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"

	fast "github.com/goccy/go-json"
)

// go-json compiles each type, and has had faults with embedded structs and fields that may be left out.
func TestRepliesAreEncodedAsTheStandardLibraryWould(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, reply := range []any{timelineReply{}, stateRow{}, countsRow{}, likeReply{}, followReply{}, repostReply{}, profileReply{}, accessRow{}} {
		for range 50 {
			value := reflect.New(reflect.TypeOf(reply))
			fill(value.Elem(), random)
			want, _ := json.Marshal(value.Elem().Interface())
			got, err := fast.Marshal(value.Elem().Interface())
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("a %T is encoded as\n%s (%v), want\n%s", reply, got, err, want)
			}
		}
	}
}

// fill sets about half of the fields, at every depth.
func fill(v reflect.Value, random *rand.Rand) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), random)
		}
	case random.Intn(2) == 0:
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), random)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), random)
		fill(v.Index(1), random)
	case v.Kind() == reflect.String:
		v.SetString("<é\"\u2028>")
	case v.Kind() == reflect.Map:
		v.Set(reflect.ValueOf(map[string]int64{"wow": 1, "love": 2}))
	default:
		value, _ := quick.Value(v.Type(), random)
		v.Set(value)
	}
}
