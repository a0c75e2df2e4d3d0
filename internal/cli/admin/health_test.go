package admin

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestHealthSaysWhyTheServiceIsNotReady(t *testing.T) {
	isolate(t)
	for body, want := range map[string]string{`{"detail": "its disk is full"}`: "not ready: its disk is full", `<html>`: "not ready: 503"} {
		service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusServiceUnavailable)
			_, _ = io.WriteString(w, body)
		}))
		refuse(t, want, "health", "--listen", service.Listener.Addr().String())
		service.Close()
	}
}
