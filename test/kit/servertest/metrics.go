package servertest

import (
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/approvald/approvald/test/kit/expect"
)

// Metrics returns the replica's metrics, as Prometheus would read them.
func (s *Server) Metrics() string {
	s.t.Helper()
	request := expect.Must(http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.MetricsURL, nil))(s.t)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return string(expect.Must(io.ReadAll(response.Body))(s.t))
}

// Metric returns the value of a series, written with its labels. The series must exist.
func (s *Server) Metric(series string) float64 {
	s.t.Helper()
	_, rest, found := strings.Cut(s.Metrics(), "\n"+series+" ")
	if !found {
		s.t.Fatalf("the metrics have no %s", series)
	}
	value, _, _ := strings.Cut(rest, "\n")
	return expect.Must(strconv.ParseFloat(value, 64))(s.t)
}
