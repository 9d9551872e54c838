package description_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	. "socialsvc/internal/servicetest"
)

// Every operation is sent with each thing that can be wrong with a caller, a parameter or a setting.
func TestEveryOperationListsItsRefusalsAndTheirExamplesAreTrue(t *testing.T) {
	t.Parallel()
	spec, operations := load(t)
	met := map[string]bool{}
	for _, flags := range [][]string{
		{"--dislikes", "comment"},
		{"--dislikes", "comment", "--registered-only", "--require-auth", "--private-likers", "post"},
		{"--no-notifications", "--max-following", "2", "--rate-limit", "60"},
	} {
		svc := Start(t, Options{Flags: flags})
		setUpRefusals(svc)
		for _, name := range slices.Sorted(maps.Keys(operations)) {
			o := operations[name]
			for _, reply := range spoil(t, svc, o) {
				if reply.Code() != "" {
					met[canonicalLines(t, string(reply.Body))] = true
					requireListed(t, o, reply.Status, reply.Code())
				}
			}
		}
	}

	// These take a failing store, a race with a deletion, a trimmed log or a long list, which the behaviour and fault tests arrange.
	unprovoked := []string{"Internal", "Unavailable", "OutcomeUnknown", "DeletionRunning", "CursorExpired", "CloseFriendsLimit"}
	for name, example := range spec.Components.Examples {
		if want := canonical(t, example.Value.Value); !met[want] && !slices.Contains(unprovoked, name) {
			code := `"code":"` + example.Value.Value.(map[string]any)["code"].(string)
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(met)), func(reply string) bool { return !strings.Contains(reply, code) })
			t.Errorf("no refusal is the example %s,\n%s\nof those with its code:\n%s", name, want, strings.Join(others, "\n"))
		}
	}
}

func setUpRefusals(svc *Service) {
	backend := svc.Backend()
	for _, user := range []string{"alice", "bob", "carol", "dave", "spammer"} {
		backend.Do("PUT", "/v1/users/"+user, with{}).OK()
	}
	backend.Do("PUT", "/v1/users/troll", with{"suspendedUntil": "2100-01-01T00:00:00Z", "isPrivate": true}).OK()
	backend.Do("PUT", "/v1/users/sleeper", with{"isDeactivated": true}).OK()
	for _, kind := range []string{"post", "comment"} {
		backend.Do("PUT", "/v1/entities/"+kind+"/42", with{"ownerId": "alice"}).OK()
		backend.Do("PUT", "/v1/entities/"+kind+"/13", with{"ownerId": "bob", "audience": "owner"}).OK()
		backend.Do("DELETE", "/v1/entities/"+kind+"/leaver", nil).OK()
	}
	backend.Do("PUT", "/v1/entities/comment/43", with{"parent": "post:42"}).OK()
	backend.Do("DELETE", "/v1/users/leaver", nil).OK()
	svc.ActAs("alice").Do("PUT", "/v1/blocks/spammer", nil).OK()
	svc.ActAs("carol").Do("PUT", "/v1/follows/user/troll", nil).OK()
	svc.ActAs("carol").Do("PUT", "/v1/follows/user/dave", nil).OK()
}

// spoil sends an operation with one fault at a time.
func spoil(t *testing.T, svc *Service, o operation) []Reply[map[string]any] {
	t.Helper()
	switch o.OperationID {
	case "getHealth":
		return []Reply[map[string]any]{svc.Visitor().Do(o.method, o.path+"?limit=1", nil)}
	case "openSocket":
		return []Reply[map[string]any]{o.send(svc.Visitor(), nil)}
	}
	// What may succeed must leave the others their users, entities and block, and must not be a stream.
	harmless := with{"entity": "pots:1"}
	destroys := slices.Contains([]string{"deleteUser", "deleteEntity", "putEntity", "putUser", "unblock", "removeFollower", "removeEdges"}, o.OperationID)
	if destroys {
		harmless["id"] = "leaver"
	}
	if kind := o.parameters.GetByInAndName(openapi3.ParameterInPath, "type"); kind != nil && kind.Example == "group" {
		maps.Copy(harmless, with{"type": "user", "id": "alice"}) // A group's routes also serve a user, whose type every store has.
	}
	expired := Sign(t, JWTSecret, with{"sub": "alice", "exp": time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC).Unix()})

	var replies []Reply[map[string]any]
	for _, caller := range []Client{
		svc.Visitor(), svc.Backend(), svc.ActAs("alice"), svc.ActAs(".."), svc.User("alice").With("X-Act-As", "bob"),
		svc.Visitor().With("X-API-Key", "wrong"), svc.Visitor().With("Authorization", "Bearer junk"),
		svc.Visitor().With("Authorization", "Bearer "+expired),
		svc.User("leaver"), svc.User("troll"), svc.User("sleeper"), svc.User("spammer"), svc.User("nobody"), svc.User("carol"),
	} {
		replies = append(replies, o.send(caller, harmless))
	}

	faults := []with{
		{"id": strings.Repeat("x", 256)}, {"type": "pots"}, {"cursor": "junk"}, {"after": "junk"}, {"limit": 0}, {"id": "leaver"},
		{"reaction": strings.Repeat("x", 65)}, {"window": "year"}, {"since": "junk"}, {"types": "pots"},
		{"body": "[]"}, {"body": strings.Repeat(" ", 257<<10)}, {"body": with{"reaction": "meh"}}, {"body": with{"marker": "junk"}},
	}
	if !destroys {
		faults = append(faults, with{"id": "nobody"}, with{"id": "alice"}, with{"id": "bob"}, with{"id": "spammer"}, with{"id": "troll"},
			with{"id": "13"}, with{"id": "42", "type": "post"})
	}
	if o.OperationID == "putEntity" {
		faults = append(faults, with{"id": "42", "body": with{"parent": "comment:43"}}, with{"id": "42", "body": with{"parent": "post:nothing"}})
	}
	for _, fault := range faults {
		changed := maps.Clone(harmless)
		maps.Copy(changed, fault)
		replies = append(replies, o.send(o.caller(svc), changed))
	}
	return replies
}

func requireListed(t *testing.T, o operation, status int, code string) {
	t.Helper()
	response := o.Responses.Status(status)
	if response == nil || response.Value.Content.Get("application/problem+json").Examples[code] == nil {
		t.Errorf("%s answers %d %s, which it does not list", o.OperationID, status, code)
	}
}

func TestEachListedCodeIsKnownAndHasItsStatus(t *testing.T) {
	t.Parallel()
	spec, operations := load(t)
	known := spec.Components.Schemas["KnownErrorCode"].Value.Enum
	for name, o := range operations {
		for status, response := range o.Responses.Map() {
			content := response.Value.Content.Get("application/problem+json")
			if content == nil || status == "default" {
				continue
			}
			for code, example := range content.Examples {
				problem := example.Value.Value.(map[string]any)
				if problem["code"] != code || canonical(t, problem["status"]) != status || !slices.Contains(known, any(code)) ||
					!strings.Contains(*response.Value.Description, "`"+code+"`") {
					t.Errorf("%s: %s %s has the example %v and the description %q", name, status, code, problem, *response.Value.Description)
				}
			}
		}
	}
}

// The Kotlin and Dart generators fail on oneOf and anyOf.
func TestTheDescriptionIsServedAsJSONTooAndHasNoUnions(t *testing.T) {
	t.Parallel()
	spec, _ := load(t)
	served := Start(t, Options{}).Visitor().Do("GET", "/swagger/doc.json", nil).Body
	converted, err := openapi3.NewLoader().LoadFromData(served)
	if err != nil || !json.Valid(served) {
		t.Fatalf("/swagger/doc.json is not a description in JSON: %v\n%.200s", err, served)
	}
	spec.Servers[0].URL = "../"
	if canonical(t, converted) != canonical(t, spec) {
		t.Error("/swagger/doc.json differs from api/openapi.yaml in more than its server's address")
	}
	for _, union := range []string{`"oneOf"`, `"anyOf"`} {
		if strings.Contains(string(served), union) {
			t.Errorf("the description has %s", union)
		}
	}
}
