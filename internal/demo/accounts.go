package demo

// The forum's routes for its users.

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"

	"socialsvc/internal/social"
)

type accountSettings struct {
	IsPrivate     *bool `json:"isPrivate,omitempty"`
	IsDeactivated *bool `json:"isDeactivated,omitempty"`
}

func settingsOf(id social.ID, settings accountSettings) call {
	return call{path: "/v1/users/" + url.PathEscape(string(id)), body: settings}
}

// directory answers with what anyone may know: the characters to sign in as, the topics and the group.
func (f *forum) directory(*http.Request) (any, error) {
	var characters []character
	for _, u := range f.sample.Users {
		characters = append(characters, u.character)
	}
	return map[string]any{"users": characters, "topics": f.sample.Topics, "group": f.sample.Group.signboard}, nil
}

// namedUser returns the sample user whom a request's path names.
func (f *forum) namedUser(r *http.Request) (sampleUser, error) {
	i := slices.IndexFunc(f.sample.Users, func(u sampleUser) bool { return string(u.ID) == r.PathValue("user") })
	if i < 0 {
		return sampleUser{}, refuse(http.StatusNotFound, "not_found", "there is no such character")
	}
	return f.sample.Users[i], nil
}

// signIn gives a sample user's token to whoever asks.
func (f *forum) signIn(r *http.Request) (any, error) {
	u, err := f.namedUser(r)
	if err != nil {
		return nil, err
	}
	token, err := f.service.Sign(u.ID)
	return map[string]string{"token": token}, err
}

// bio answers with a user's bio. While they are on a break it is empty for others, as their name is in the service.
func (f *forum) bio(r *http.Request) (any, error) {
	reader, err := f.service.readerOf(r)
	if err != nil {
		return nil, err
	}
	u, err := f.namedUser(r)
	if err != nil {
		return nil, err
	}
	var profile struct{ IsDeactivated bool }
	if err := f.service.send(call{method: http.MethodGet, path: "/v1/users/" + string(u.ID)}, &profile); err != nil {
		return nil, err
	}
	if profile.IsDeactivated && reader != u.ID {
		return map[string]string{"bio": ""}, nil
	}
	return map[string]string{"bio": u.Bio}, nil
}

// setAccount makes the token's user private or public, or starts or ends their break. The service lets only a backend do that.
func (f *forum) setAccount(r *http.Request) (any, error) {
	id, err := f.service.userOf(r)
	if err != nil {
		return nil, err
	}
	var wanted accountSettings
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil || wanted == (accountSettings{}) {
		return nil, refuse(http.StatusBadRequest, "invalid_request", "the body must set isPrivate or isDeactivated to true or false")
	}
	return nil, f.service.send(settingsOf(id, wanted), nil)
}
