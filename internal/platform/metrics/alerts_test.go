package metrics

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheExampleAlertsNameOnlyMetricsThatAreExposed(t *testing.T) {
	m := New(func(context.Context) ([]Backlog, error) { return []Backlog{{Workspace: "default"}}, nil })
	// A metric with labels appears only once it has been used.
	m.Closed.WithLabelValues("decided").Inc()
	m.DeliveryAttempts.WithLabelValues("succeeded").Inc()
	m.NoticeAttempts.WithLabelValues("email", "sent").Inc()
	m.Shed.WithLabelValues("calls").Inc()
	m.Requests.WithLabelValues("getApproval", "200").Observe(0)
	scrape := httptest.NewRecorder()
	m.Handler().ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))

	rules, err := os.ReadFile("../../../examples/prometheus/alerts.yml")
	if err != nil {
		t.Fatal(err)
	}
	names := regexp.MustCompile(`approvald_\w+`).FindAllString(string(rules), -1)
	if len(names) == 0 {
		t.Fatal("the rules name no metric")
	}
	for _, name := range names {
		if exposed := scrape.Body.String(); !strings.Contains(exposed, "\n"+name+" ") && !strings.Contains(exposed, "\n"+name+"{") {
			t.Errorf("the rules name %s, which is not exposed", name)
		}
	}
}
