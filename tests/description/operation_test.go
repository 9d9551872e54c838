// Package description_test holds api/openapi.yaml to the running service: its examples are what the
// service answers, and each operation lists the refusals that it gives.
package description_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	. "socialsvc/internal/servicetest"
)

const descriptionFile = "../../api/openapi.yaml"

// operation is one of the description's, with its examples as Swagger UI prefills them.
type operation struct {
	*openapi3.Operation
	method, path string
	parameters   openapi3.Parameters
	example      string // which is picked, if it has several
}

func load(t *testing.T) (*openapi3.T, map[string]operation) {
	t.Helper()
	spec, err := openapi3.NewLoader().LoadFromFile(descriptionFile)
	if err != nil {
		t.Fatal(err)
	}
	operations := map[string]operation{}
	for path, item := range spec.Paths.Map() {
		for method, op := range item.Operations() {
			o := operation{Operation: op, method: method, path: path, parameters: slices.Concat(item.Parameters, op.Parameters)}
			o.example = o.exampleNames()[0]
			operations[op.OperationID] = o
		}
	}
	return spec, operations
}

// exampleNames returns the names of the operation's examples in order, or "" for its only one.
func (o operation) exampleNames() []string {
	if o.RequestBody != nil {
		if named := o.RequestBody.Value.Content.Get("application/json").Examples; len(named) > 0 {
			return slices.Sorted(maps.Keys(named))
		}
	}
	return []string{""}
}

// pick returns the named example that is picked, or else the only one.
func (o operation) pick(named openapi3.Examples, only any) any {
	if example := named[o.example]; example != nil {
		return example.Value.Value
	}
	return only
}

// with replaces the examples of some parameters, or of the "body".
type with map[string]any

func (o operation) send(c Client, changed with) Reply[map[string]any] {
	target, body := o.request(changed)
	return c.Do(o.method, target, body)
}

func (o operation) request(changed with) (target string, body any) {
	examples := with{}
	for _, parameter := range o.parameters {
		examples[parameter.Value.Name] = o.pick(parameter.Value.Examples, parameter.Value.Example)
	}
	if o.RequestBody != nil {
		content := o.RequestBody.Value.Content.Get("application/json")
		examples["body"] = o.pick(content.Examples, content.Schema.Value.Example)
	}
	maps.Copy(examples, changed)

	target, query := o.path, url.Values{}
	for _, parameter := range o.parameters {
		name := parameter.Value.Name
		values, isList := examples[name].([]any)
		if !isList {
			values = []any{examples[name]}
		}
		for _, value := range values {
			switch text := fmt.Sprint(value); {
			case parameter.Value.In == openapi3.ParameterInPath:
				target = strings.Replace(target, "{"+name+"}", url.PathEscape(text), 1)
			case parameter.Value.In == openapi3.ParameterInQuery && text != "":
				query.Add(name, text)
			}
		}
	}
	if o.RequestBody != nil {
		body = examples["body"]
	}
	return strings.TrimSuffix(target+"?"+query.Encode(), "?"), body
}

// caller is alice, unless the operation takes only the API key.
func (o operation) caller(svc *Service) Client {
	if o.Security != nil && len(*o.Security) == 1 {
		return svc.Backend()
	}
	return svc.User("alice")
}

func (o operation) isStream() bool { return o.Extensions["x-stream"] == true }

// success returns the status of the operation's one reply that is not a failure.
func (o operation) success() (int, *openapi3.Response) {
	for _, status := range []int{101, 200, 202} {
		if response := o.Responses.Status(status); response != nil {
			return status, response.Value
		}
	}
	return 0, nil
}

// canonical writes a JSON value in one way, with only the type of each field that differs from run to run.
func canonical(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(masked(value))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func masked(value any) any {
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = masked(item)
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for name, field := range value {
			if slices.Contains([]string{"version", "createdAt", "updatedAt", "repostedAt", "exportedAt", "id", "marker", "nextCursor"}, name) {
				field = fmt.Sprintf("%T", field)
			}
			fields[name] = masked(field)
		}
		return fields
	}
	return value
}
