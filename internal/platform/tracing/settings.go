package tracing

import (
	"fmt"
	"net/url"
	"os"
	"strings"
)

// turnedOn checks what the SDK leaves to its user, or would pass over for a default: given no
// endpoint or a bad one, it sends to localhost.
func turnedOn() (bool, error) {
	exporter := strings.ToLower(variable("OTEL_TRACES_EXPORTER"))
	if strings.EqualFold(variable("OTEL_SDK_DISABLED"), "true") || exporter == "none" {
		return false, nil
	}
	name, endpoint := exporterSetting("ENDPOINT")
	switch {
	case exporter != "" && exporter != "otlp":
		return false, fmt.Errorf("OTEL_TRACES_EXPORTER is %q; use otlp or none", exporter)
	case exporter == "" && endpoint == "":
		return false, nil
	case !isHTTP(endpoint): // It is not quoted, since it may hold a password.
		return false, fmt.Errorf("%s must be the collector's URL, such as http://collector:4318, with no user or query", name)
	}
	if name, protocol := exporterSetting("PROTOCOL"); protocol != "" && protocol != "http/protobuf" && protocol != "http/json" {
		return false, fmt.Errorf("%s is %q; use http/protobuf or http/json, with the collector's HTTP port", name, protocol)
	}
	return true, nil
}

// exporterSetting prefers the variable for traces to the one for every signal.
func exporterSetting(suffix string) (name, value string) {
	name = "OTEL_EXPORTER_OTLP_TRACES_" + suffix
	if variable(name) == "" {
		name = "OTEL_EXPORTER_OTLP_" + suffix
	}
	return name, variable(name)
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func isHTTP(endpoint string) bool {
	u, err := url.Parse(endpoint)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "" && u.User == nil && u.RawQuery == ""
}
