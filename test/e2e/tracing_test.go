//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/hex"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	callersSpan                       = "00f067aa0ba902b7"
	answeredTrace, abandonedTrace     = "4bf92f3577b34da6a3ce929d0e0e4736", "5bf92f3577b34da6a3ce929d0e0e4737"
	unsampledTrace, plantedInRequests = "6bf92f3577b34da6a3ce929d0e0e4738", "planted-4111"
)

// sendTraced returns once the reply has begun, or ctx has ended.
func sendTraced(ctx context.Context, method, url, key, traceID, flags string) {
	request, _ := http.NewRequestWithContext(ctx, method, url, nil)
	request.Header = http.Header{
		"Authorization": {"Bearer " + key}, "Traceparent": {"00-" + traceID + "-" + callersSpan + "-" + flags},
		"Tracestate": {"vendor=" + plantedInRequests}, "Baggage": {"card=" + plantedInRequests},
		"X-Request-Id": {plantedInRequests}, "User-Agent": {plantedInRequests},
	}
	if response, err := http.DefaultClient.Do(request); err == nil {
		_ = response.Body.Close()
	}
}

func (c collected) only(t *testing.T, traceID, name string) *tracepb.Span {
	t.Helper()
	found := slices.DeleteFunc(slices.Clone(c.spans), func(span *tracepb.Span) bool {
		return span.Name != name || traceID != "" && hex.EncodeToString(span.TraceId) != traceID
	})
	if len(found) != 1 {
		t.Fatalf("got %d spans named %q in the trace %q, want 1; all are %v", len(found), name, traceID, c.spans)
	}
	return found[0]
}

func TestTraces(t *testing.T) {
	t.Parallel()
	collector := newCollector(t)
	c := newClusterOn(harness.NewDeployment(t).With("OTEL_EXPORTER_OTLP_ENDPOINT="+collector.URL,
		"OTEL_EXPORTER_OTLP_HEADERS=x-team=ops", "OTEL_RESOURCE_ATTRIBUTES=deployment.environment.name=test"), 1)
	replica := c.replica(0)
	asked := c.agent(0).Ask(harness.RefundRequest(plantedInRequests, harness.Object{"card": plantedInRequests}))
	wait := replica.URL + "/v1/threads/" + plantedInRequests + "/interrupts/pause?wait=120"

	abandon, hangUp := context.WithCancel(t.Context())
	go sendTraced(abandon, http.MethodGet, wait, c.agentKey, abandonedTrace, "01")
	go sendTraced(t.Context(), http.MethodGet, wait, c.agentKey, answeredTrace, "01")
	replica.AwaitWaiters(2)
	hangUp()
	replica.AwaitWaiters(1)
	beforeDeciding := uint64(time.Now().UnixNano())
	c.admin(0).Decide(asked.ID, harness.Reject(plantedInRequests)).Expect(t, http.StatusOK)
	replica.AwaitWaiters(0)

	sendTraced(t.Context(), http.MethodGet, replica.URL+"/v1/me", c.agentKey, unsampledTrace, "00")
	sendTraced(t.Context(), plantedInRequests, replica.URL+"/v1/"+plantedInRequests, c.agentKey, "malformed", "01")
	c.agent(0).Get("/v1/approvals/"+c.agentKey).Expect(t, http.StatusNotFound)
	c.agent(0).Get("/v1/approvals?"+plantedInRequests+"=1").Expect(t, http.StatusUnprocessableEntity)
	replica.As("").Get("/sign-in/link?token=" + plantedInRequests)
	replica.As("").Get("/readyz").Expect(t, http.StatusOK)
	if code := replica.Stop(); code != 0 {
		t.Fatalf("serve exited with %d", code)
	}
	got := collector.collected()

	const route = "/v1/threads/{thread_id}/interrupts/{interrupt_id}"
	t.Run("a long-poll joins its caller's trace and lasts until it is answered", func(t *testing.T) {
		span, waiting := got.only(t, answeredTrace, "GET "+route), got.only(t, answeredTrace, "wait")
		want := map[string]string{
			"http.request.method": "GET", "http.route": route, "http.response.status_code": "200",
			"approvald.operation": "getCurrentApproval", "approvald.workspace": "default",
		}
		if !maps.Equal(asText(span.Attributes), want) || span.Kind != tracepb.Span_SPAN_KIND_SERVER {
			t.Errorf("got %v, want a server's span with %v", span, want)
		}
		if hex.EncodeToString(span.ParentSpanId) != callersSpan || !bytes.Equal(waiting.ParentSpanId, span.SpanId) {
			t.Errorf("wrong parents: %v and %v", span, waiting)
		}
		times := []uint64{span.StartTimeUnixNano, waiting.StartTimeUnixNano, beforeDeciding, waiting.EndTimeUnixNano, span.EndTimeUnixNano}
		if !slices.IsSorted(times) {
			t.Errorf("the spans do not enclose the decision: %v", times)
		}
	})
	t.Run("an abandoned long-poll says so", func(t *testing.T) {
		if span := got.only(t, abandonedTrace, "GET "+route); asText(span.Attributes)["http.response.status_code"] != "499" {
			t.Errorf("got %v", span)
		}
	})
	t.Run("the log names each request's trace", func(t *testing.T) {
		decision := got.only(t, "", "POST /v1/approvals/{id}/decisions")
		if asText(decision.Attributes)["approvald.id"] != asked.ID {
			t.Errorf("got %v", decision)
		}
		for _, id := range []string{answeredTrace, unsampledTrace, hex.EncodeToString(decision.TraceId)} {
			if !strings.Contains(replica.Stderr(), `"trace_id":"`+id+`"`) {
				t.Errorf("the log lacks the trace %s", id)
			}
		}
	})
	t.Run("pages are traced, and probes and unsampled requests are not", func(t *testing.T) {
		got.only(t, "", "GET /sign-in/link")
		for _, span := range got.spans {
			if span.Name == "GET /readyz" || span.Name == "GET /v1/me" {
				t.Errorf("got %v", span)
			}
		}
	})
	t.Run("nothing that a caller wrote is sent", func(t *testing.T) {
		got.only(t, "", "HTTP")
		for _, secret := range []string{plantedInRequests, c.agentKey, c.adminKey, "wait=", "dana"} {
			if bytes.Contains(got.wire, []byte(secret)) {
				t.Errorf("the collector got %q", secret)
			}
		}
	})
	t.Run("the standard variables apply", func(t *testing.T) {
		if got.header.Get("X-Team") != "ops" || got.resource["service.name"] != "approvald" || got.resource["deployment.environment.name"] != "test" {
			t.Errorf("got the header %v and the resource %v", got.header, got.resource)
		}
	})
}

func TestTracesStayOffUnlessTurnedOn(t *testing.T) {
	t.Parallel()
	collector, d := newCollector(t), harness.NewDeployment(t)
	endpoint := "OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL
	for _, env := range [][]string{nil, {endpoint, "OTEL_SDK_DISABLED=true"}, {endpoint, "OTEL_TRACES_EXPORTER=none"}} {
		replica := d.With(env...).Serve()
		sendTraced(t.Context(), http.MethodGet, replica.URL+"/v1/me", "unknown", answeredTrace, "01")
		replica.Stop()
		if log := replica.Stderr(); !strings.Contains(log, `"status":401`) || strings.Contains(log, "trace") || len(collector.collected().wire) > 0 {
			t.Errorf("with %q the collector got %v, and the log is:\n%s", env, collector.collected().spans, log)
		}
	}
}

func TestAFailingCollectorOnlyCausesAWarning(t *testing.T) {
	t.Parallel()
	refusing := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(refusing.Close)
	replica := harness.NewDeployment(t).With("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=" + refusing.URL).Serve()
	replica.As("").Get("/v1/me").Expect(t, http.StatusUnauthorized)
	if code := replica.Stop(); code != 0 || !strings.Contains(replica.Stderr(), `"level":"WARN","msg":"traces were not sent"`) {
		t.Errorf("serve exited with %d, and logged:\n%s", code, replica.Stderr())
	}
}

func TestBadTraceSettingsRefuseTheStart(t *testing.T) {
	t.Parallel()
	d := harness.NewEmbeddedDeployment(t).With("OTEL_EXPORTER_OTLP_ENDPOINT=" + newCollector(t).URL)
	for settings, want := range map[string]string{
		"OTEL_TRACES_EXPORTER=otlp OTEL_EXPORTER_OTLP_ENDPOINT=": "OTEL_EXPORTER_OTLP_ENDPOINT must be",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=/planted":            "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT must be",
		"OTEL_EXPORTER_OTLP_PROTOCOL=grpc":                       "use http/protobuf",
		"OTEL_EXPORTER_OTLP_HEADERS=planted":                     "header",
		"OTEL_TRACES_SAMPLER=sometimes":                          "sampler",
	} {
		serve := d.With(strings.Fields(settings)...).Spawn("serve")
		if serve.ExitCode() != 1 || !strings.Contains(serve.Stderr(), want) || strings.Contains(serve.Stderr(), "planted") {
			t.Errorf("with %s serve exited with %d and said %q, want %q", settings, serve.ExitCode(), serve.Stderr(), want)
		}
	}
}
