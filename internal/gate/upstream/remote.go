package upstream

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/oauth"
)

const (
	listenAgainAfter = 2 * time.Second
	// idleConnections lets calls that overlap reuse their connections.
	idleConnections = 64
)

// remote reaches an upstream over HTTP. Behind a wire the SDK's transport is not told how the
// handshake went, so remote names the revision and listens for notifications in its place.
type remote struct {
	config.Upstream
	client   *http.Client
	base     *http.Transport
	loggedIn http.RoundTripper
	revision atomic.Pointer[string]
}

// Settings says where logins are kept. It is a stopgap until each Upstream is given its transport.
var Settings atomic.Pointer[config.Config]

func newRemote(settings config.Upstream) *remote {
	r := &remote{Upstream: settings, base: http.DefaultTransport.(*http.Transport).Clone()}
	r.base.MaxIdleConnsPerHost = idleConnections
	r.loggedIn = oauth.Transport(cmp.Or(Settings.Load(), &config.Config{}), settings, r.base)
	// A redirect could carry the configured headers elsewhere.
	r.client = &http.Client{Transport: r, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return r
}

func (r *remote) transport() mcp.Transport {
	if r.SSE {
		return &mcp.SSEClientTransport{Endpoint: r.URL, HTTPClient: r.client}
	}
	return &mcp.StreamableClientTransport{Endpoint: r.URL, HTTPClient: r.client}
}

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	for name, value := range r.Headers {
		request.Header.Set(name, value)
	}
	if revision := r.revision.Load(); revision != nil {
		request.Header.Set("Mcp-Protocol-Version", *revision)
	}
	return r.loggedIn.RoundTrip(request)
}

func (r *remote) CloseIdleConnections() { r.base.CloseIdleConnections() }

// listen keeps open the stream on which older revisions send what belongs to no request.
func (r *remote) listen(ctx context.Context, wire *wire, changed func(List)) {
	for r.readStream(ctx, wire, changed) {
		select {
		case <-ctx.Done():
			return
		case <-time.After(listenAgainAfter):
		}
	}
}

func (r *remote) readStream(ctx context.Context, wire *wire, changed func(List)) (again bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.URL, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Accept", "text/event-stream")
	if id := wire.SessionID(); id != "" {
		request.Header.Set("Mcp-Session-Id", id)
	}
	response, err := r.client.Do(request)
	if err != nil {
		return true
	}
	defer func() { _ = response.Body.Close() }()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response.StatusCode >= http.StatusInternalServerError // A server need not have the stream.
	}
	changed(Tools) // Nobody was listening until now.
	for event := range events(response.Body) {
		hear(ctx, event, wire, changed)
	}
	return true
}

func hear(ctx context.Context, event []byte, wire *wire, changed func(List)) {
	message, _ := jsonrpc.DecodeMessage(event)
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return
	}
	wire.noteProgress(request)
	for _, list := range []List{Tools, Prompts, Resources} {
		if request.Method == "notifications/"+string(list)+"/list_changed" {
			changed(list)
		}
	}
	if request.IsCall() {
		reply := &jsonrpc.Response{ID: request.ID, Result: json.RawMessage("{}")}
		if request.Method != "ping" {
			reply.Result, reply.Error = nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "the gate does not pass this on"}
		}
		_ = wire.Write(ctx, reply) // The next request finds out if the connection is broken.
	}
}
