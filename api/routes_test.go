package api

import (
	"regexp"
	"slices"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"socialsvc/internal/servicetest"
)

func TestTheRouterHasTheDescribedRoutes(t *testing.T) {
	engine, err := newEngine(&server{Services: Services{Metrics: prometheus.NewRegistry()}})
	if err != nil {
		t.Fatal(err)
	}
	parameter := regexp.MustCompile(`:(\w+)`)
	var routed []string
	for _, route := range engine.Routes() {
		routed = append(routed, route.Method+" "+parameter.ReplaceAllString(route.Path, "{$1}"))
	}
	described := append(servicetest.Operations(t), "HEAD /healthz", "HEAD /readyz", "GET /", "GET /swagger", "GET /swagger/*file")

	slices.Sort(routed)
	slices.Sort(described)
	if !slices.Equal(routed, described) {
		t.Errorf("the router has\n%q\nand the description, with Swagger UI,\n%q", routed, described)
	}
}
