package demo

// The backend's calls to the service.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"socialsvc/internal/social"
)

// maxInAccessCall is how many entities one call to /v1/access takes.
const maxInAccessCall = 100

// Service is the running socialsvc that the forum is built on.
type Service struct {
	API    http.Handler
	APIKey string
	Sign   func(user social.ID) (token string, err error)
}

// call is a request of the backend, for itself or as a user.
type call struct {
	method string // PUT, unless it is set
	path   string
	as     social.ID
	body   any
}

// send makes a call, and decodes its reply into result unless that is nil.
func (s Service) send(c call, result any) error {
	var body bytes.Buffer
	if c.body != nil {
		if err := json.NewEncoder(&body).Encode(c.body); err != nil {
			return err
		}
	}
	request := httptest.NewRequest(cmp.Or(c.method, http.MethodPut), c.path, &body)
	request.Header.Set("X-API-Key", s.APIKey)
	if c.as != "" {
		request.Header.Set("X-Act-As", string(c.as))
	}
	reply := httptest.NewRecorder()
	s.API.ServeHTTP(reply, request)
	if reply.Code >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s", request.Method, c.path, reply.Body)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Body.Bytes(), result)
}

// userOf asks the service whose token a request carries. The service's refusal is passed on.
func (s Service) userOf(r *http.Request) (social.ID, error) {
	request := httptest.NewRequestWithContext(r.Context(), http.MethodGet, "/v1/me", nil)
	request.Header["Authorization"] = r.Header["Authorization"]
	reply := httptest.NewRecorder()
	s.API.ServeHTTP(reply, request)
	var me struct {
		UserID       social.ID
		Code, Detail string
	}
	if err := json.Unmarshal(reply.Body.Bytes(), &me); err != nil {
		return "", err
	}
	if reply.Code != http.StatusOK {
		return "", refuse(reply.Code, me.Code, me.Detail)
	}
	return me.UserID, nil
}

// readerOf is like userOf, but gives "" for a visitor.
func (s Service) readerOf(r *http.Request) (social.ID, error) {
	if r.Header.Get("Authorization") == "" {
		return "", nil
	}
	return s.userOf(r)
}

// verdict is what a user may do with an entity.
type verdict struct {
	CanView bool
	CanAct  bool
	Reason  string
}

// access returns a verdict for each TYPE:ID, in order. The user is "" for a visitor.
func (s Service) access(user social.ID, refs ...string) ([]verdict, error) {
	var verdicts []verdict
	for chunk := range slices.Chunk(refs, maxInAccessCall) {
		var query struct {
			UserID   social.ID           `json:"userId,omitempty"`
			Entities []map[string]string `json:"entities"`
		}
		query.UserID = user
		for _, ref := range chunk {
			entityType, id, _ := strings.Cut(ref, ":")
			query.Entities = append(query.Entities, map[string]string{"entityType": entityType, "entityId": id})
		}
		var reply struct{ Items []verdict }
		if err := s.send(call{method: http.MethodPost, path: "/v1/access", body: query}, &reply); err != nil {
			return nil, err
		}
		verdicts = append(verdicts, reply.Items...)
	}
	return verdicts, nil
}
