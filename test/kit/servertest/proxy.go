package servertest

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
)

// Proxy returns the URL of a server that stands before target, for a test to delay, refuse or
// cut off a client's calls. It gives each request to handle, which may pass it on with forward.
func Proxy(t testing.TB, target string, handle func(w http.ResponseWriter, r *http.Request, forward http.Handler)) string {
	t.Helper()
	forward := httputil.NewSingleHostReverseProxy(expect.Must(url.Parse(target))(t))
	// The default also logs, and clients that hang up are usual here.
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, forward) }))
	t.Cleanup(proxy.Close)
	return proxy.URL
}
