package tracing

import (
	"net/url"
	"strings"
	"testing"
)

// It only reads the settings: no exporter is made, and nothing is sent.
func FuzzTracingIsOnOnlyForANamedCollector(f *testing.F) {
	f.Add("", "http://collector:4318", "")
	f.Add(" OTLP ", "https://[::1]/v1/traces", "http/json")
	f.Add("otlp", "", "grpc")
	f.Add("none", "http://user:secret@collector?key=1", "")
	f.Fuzz(func(t *testing.T, exporter, endpoint, protocol string) {
		if strings.Contains(exporter+endpoint+protocol, "\x00") {
			return // No variable can hold it.
		}
		for name, value := range map[string]string{
			"OTEL_SDK_DISABLED": "", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "",
			"OTEL_TRACES_EXPORTER": exporter, "OTEL_EXPORTER_OTLP_ENDPOINT": endpoint, "OTEL_EXPORTER_OTLP_PROTOCOL": protocol,
		} {
			t.Setenv(name, value)
		}
		on, err := turnedOn()
		if err != nil && strings.Contains(err.Error(), "secret") && !strings.Contains(strings.ToLower(exporter+protocol), "secret") {
			t.Fatalf("the endpoint is quoted in %q", err)
		}
		if !on {
			return
		}
		collector, parseErr := url.Parse(strings.TrimSpace(endpoint))
		if err != nil || parseErr != nil || collector.Hostname() == "" || collector.User != nil || strings.Contains(protocol, "grpc") {
			t.Fatalf("it is on, with %v, %v", err, parseErr)
		}
	})
}
