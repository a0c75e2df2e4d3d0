package gate

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/gate/front"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/httplimit"
)

const (
	streamablePath = "/mcp"
	ssePath        = "/sse"
	// shutdownTimeout is how long the last answers have to leave. Streams never end by themselves.
	shutdownTimeout = 200 * time.Millisecond
)

// Serve serves streamable HTTP and SSE until ctx ends. It follows Check, and closes the gate and the listener.
func (g *Gate) Serve(ctx context.Context, listener net.Listener) error {
	for _, each := range g.servers {
		if each.Shared {
			hello := protocol.Client{Revision: protocol.Stateless, Info: identity, Capabilities: protocol.Empty}
			g.shared[each] = each.SharedLink(hello, allSessions{gate: g, server: each})
		}
	}
	server := httplimit.NewServer(http.HandlerFunc(g.serveHTTP), httplimit.Timeouts{}, g.log)
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(listener) }()
	var err error
	select {
	case <-ctx.Done():
	case err = <-ended:
	}
	g.Close()
	leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(leaving) != nil {
		_ = server.Close()
	}
	return err
}

func (g *Gate) serveHTTP(w http.ResponseWriter, r *http.Request) {
	r = front.Arrive(r) // The check of the key counts against the client's time too.
	credentials := strings.Fields(r.Header.Get("Authorization"))
	switch origin := r.Header.Get("Origin"); {
	case !g.servesHost(r.Host):
		http.Error(w, "This Host is not in the gate's allowed_hosts.", http.StatusForbidden)
		return
	case origin != "" && !slices.Contains(g.config.AllowedOrigins, strings.ToLower(origin)):
		http.Error(w, "This Origin is not in the gate's allowed_origins.", http.StatusForbidden)
		return
	case r.URL.Path != streamablePath && r.URL.Path != ssePath:
		http.Error(w, "Streamable HTTP is at "+streamablePath+", and SSE at "+ssePath+".", http.StatusNotFound)
		return
	case len(credentials) != 2 || !strings.EqualFold(credentials[0], "Bearer"):
		refuseKey(w, "Send an agent's key as Authorization: Bearer KEY.")
		return
	}
	switch c, err := g.authenticate(r.Context(), credentials[1]); {
	case errors.Is(err, errWrongKey):
		refuseKey(w, err.Error())
	case err != nil:
		g.log.Warn("a caller's key could not be checked", "cause", err)
		http.Error(w, codeDenied+": The approval service cannot be reached to check the key. "+ranNothing, http.StatusServiceUnavailable)
	default:
		defer g.watchKey(r.Context(), c.key)()
		if r.URL.Path == ssePath {
			c.connections.ServeSSE(w, r)
		} else {
			c.connections.ServeStreamable(w, r)
		}
	}
}

func refuseKey(w http.ResponseWriter, why string) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, why, http.StatusUnauthorized)
}

// servesHost stops a web page from reaching the gate under a name that its author controls.
func (g *Gate) servesHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	listensOn, _, _ := net.SplitHostPort(g.config.Listen)
	return name == "localhost" || net.ParseIP(name).IsLoopback() || slices.Contains(g.config.AllowedHosts, name) ||
		name != "" && strings.EqualFold(name, listensOn) && !net.ParseIP(name).IsUnspecified()
}
