package demo

// How the forum's own routes read requests and answer them.

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
)

const maxBodyBytes = 4096

// refusal is an error for the page. It has a code, as the service's errors do, so the page words both in one place.
type refusal struct {
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

func (r *refusal) Error() string { return r.Detail }

func refuse(status int, code, detail string) *refusal {
	return &refusal{Status: status, Code: code, Detail: detail}
}

// route returns the body of its reply, or nil for none. Any error but a refusal is logged and masked.
type route func(r *http.Request) (any, error)

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	w.Header().Set("Cache-Control", "no-store") // What a reader may see can change at any time.
	body, err := answer(r)
	var refused *refusal
	switch {
	case errors.As(err, &refused):
		writeJSON(w, refused.Status, refused)
	case err != nil:
		slog.Error("a request to the forum failed", "route", r.Pattern, "error", err)
		writeJSON(w, http.StatusBadGateway, refuse(http.StatusBadGateway, "unavailable", "a call to the service failed"))
	case body == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		writeJSON(w, http.StatusOK, body)
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // It fails only if the browser has left.
}
