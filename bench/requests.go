package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const (
	userCount = 10_000
	postCount = 100_000
	// skew is the exponent of the posts' Zipf distribution. The top post gets 13% of requests.
	skew = 1.1
)

// callers has, for each user, the end of a request's head.
type callers []string

func newCallers(id naming, users int) callers {
	c := make(callers, users)
	expiry := jwt.NewNumericDate(time.Now().Add(24 * time.Hour))
	for i := range c {
		token := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{Subject: id(strconv.Itoa(i)), ExpiresAt: expiry})
		c[i] = " HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer " + must(token.SignedString([]byte(secret))) + "\r\n"
	}
	return c
}

// dice are one connection's random choices.
type dice struct {
	*rand.Rand
	popularity *rand.Zipf
	callers    callers
}

func newDice(seed uint64, callers callers) dice {
	random := rand.New(rand.NewPCG(seed, 0))
	return dice{random, rand.NewZipf(random, skew, 1, postCount-1), callers}
}

func (d dice) post() string { return strconv.FormatUint(d.popularity.Uint64(), 10) }

// request is a random user's request, with no body.
func (d dice) request(line string) string { return line + d.callers[d.IntN(userCount)] + "\r\n" }

// workload makes the next request, as it is sent.
type workload func(dice) string

func toggles(d dice) string { return d.request("POST /v1/likes/post/" + d.post() + "/toggle") }

func reads(d dice) string { return d.request("GET /v1/likes/post/" + d.post()) }

func always(line string) workload { return func(d dice) string { return d.request(line) } }

// get makes one request as a user, outside any measurement.
func (s server) get(user, path string, reply any) {
	request := must(http.NewRequest(http.MethodGet, "http://"+s.address+path, nil))
	request.Header.Set("X-API-Key", apiKey)
	request.Header.Set("X-Act-As", user)
	decode(must(http.DefaultClient.Do(request)), reply)
}

func decode(response *http.Response, reply any) {
	body := must(io.ReadAll(response.Body))
	check(response.Body.Close())
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusAccepted {
		log.Panicf("a request was answered with %s: %s", response.Status, body)
	}
	check(json.Unmarshal(body, reply))
}

// pageAt returns the path of the page that starts so many rows into a list. It walks there in steps.
func (s server) pageAt(user, list string, depth, step int) string {
	cursor := ""
	for ; depth > 0; depth -= step {
		var page struct{ NextCursor string }
		s.get(user, fmt.Sprintf("%s?limit=%d&cursor=%s", list, min(depth, step), cursor), &page)
		if page.NextCursor == "" {
			log.Panicf("%s is too short; use a smaller -shrink", list)
		}
		cursor = page.NextCursor
	}
	return list + "?cursor=" + cursor
}
