package upstream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/protocol"
)

const (
	// streamPatience is for a server that sends no header until its first event.
	streamPatience = 500 * time.Millisecond
	maxErrorBytes  = 1 << 20
)

// errNoSession means that the server has not read the request.
var errNoSession = errors.New("it no longer knows the session")

// remote reaches a server over HTTP. The SDK's transport is not told how the handshake went, so remote
// adds the headers and listens for notifications in its place.
type remote struct {
	conn   *Conn
	origin *url.URL
	client *http.Client
	// hadStream is touched only by the listener.
	hadStream bool
}

type mirrorKey struct{}

func withMirror(ctx context.Context, mirrored map[string]string) context.Context {
	return context.WithValue(ctx, mirrorKey{}, mirrored)
}

// statusError is a POST that was not accepted. As a status, the SDK would fail every other request with it.
type statusError struct {
	status int
	reply  *protocol.Error
}

func (e *statusError) Error() string {
	return fmt.Sprintf("it answered %d %s", e.status, http.StatusText(e.status))
}

func newRemote(conn *Conn) *remote {
	r := &remote{conn: conn}
	r.origin, _ = url.Parse(conn.server.URL) // The configuration has checked it.
	// A redirect could carry the configured headers elsewhere.
	r.client = &http.Client{Transport: r, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return r
}

func (r *remote) transport() mcp.Transport {
	if r.conn.server.SSE {
		return &mcp.SSEClientTransport{Endpoint: r.conn.server.URL, HTTPClient: r.client}
	}
	return &mcp.StreamableClientTransport{Endpoint: r.conn.server.URL, HTTPClient: r.client}
}

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	// An SSE server names the address to post to, and the configured headers must not follow it elsewhere.
	if request.URL.Scheme != r.origin.Scheme || !strings.EqualFold(request.URL.Host, r.origin.Host) {
		return nil, errors.New("it named an endpoint at another origin than its url")
	}
	request = request.Clone(request.Context())
	mirrored, _ := request.Context().Value(mirrorKey{}).(map[string]string)
	for name, value := range mirrored {
		request.Header.Set(name, protocol.EncodeHeader(value))
	}
	for name, value := range r.conn.server.Headers {
		request.Header.Set(name, value)
	}
	if greeting := r.conn.Greeting(); greeting != nil {
		request.Header.Set(protocol.HeaderRevision, greeting.Revision)
	}
	response, err := r.conn.server.transport.RoundTrip(request)
	if err != nil || request.Method != http.MethodPost || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer func() { _ = response.Body.Close() }()
	failure := &statusError{status: response.StatusCode}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	if message, _ := jsonrpc.DecodeMessage(body); message != nil {
		if reply, ok := message.(*jsonrpc.Response); ok && reply.Error != nil {
			wire, _ := errors.AsType[*jsonrpc.Error](reply.Error)
			failure.reply = (*protocol.Error)(wire)
		}
	}
	return nil, failure
}

// explain tells a server's refusal of one request from the loss of a session, and gives up such a session.
// That should be a 404, but servers also say it with 400, 500 or 503, so a ping decides.
func (r *remote) explain(ctx context.Context, method string, err error) error {
	failure, ok := errors.AsType[*statusError](err)
	inSession := r.conn.Greeting() != nil && !r.conn.stateless()
	switch {
	case !ok:
		return withoutURL(err)
	case !inSession && failure.reply != nil && failure.status < http.StatusInternalServerError:
		return failure.reply
	case !inSession || method == "ping" || failure.status == http.StatusTooManyRequests:
	case failure.status == http.StatusNotFound && failure.reply == nil:
		r.conn.retire()
		return errNoSession
	default:
		ctx, cancel := context.WithTimeout(ctx, noticeTimeout)
		defer cancel()
		_, err := r.conn.call(ctx, "ping", protocol.Empty)
		if again, lost := errors.AsType[*statusError](err); lost && again.status != http.StatusTooManyRequests {
			r.conn.retire()
			if failure.status == http.StatusNotFound {
				return errNoSession
			}
		} else if failure.reply != nil && failure.status < http.StatusInternalServerError {
			return failure.reply
		}
	}
	return failure
}

// listen keeps open the stream on which a server with a handshake sends what belongs to no request. It
// returns once that is open, since a server may ask for roots on it at once.
func (r *remote) listen() {
	tried := make(chan struct{})
	first := sync.OnceFunc(func() { close(tried) })
	go func() {
		defer first()
		for opened := first; r.readStream(opened); opened = r.conn.missedChanges {
			first()
			if pause(r.conn.life, listenAgainAfter) != nil {
				return
			}
		}
	}()
	select {
	case <-tried:
	case <-time.After(streamPatience):
	}
}

func (r *remote) readStream(opened func()) (again bool) {
	request, err := http.NewRequestWithContext(r.conn.life, http.MethodGet, r.conn.server.URL, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Accept", "text/event-stream")
	if id := r.conn.wire.SessionID(); id != "" {
		request.Header.Set(protocol.HeaderSession, id)
	}
	response, err := r.client.Do(request)
	if err != nil {
		return true
	}
	defer func() { _ = response.Body.Close() }()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		if r.hadStream && (response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusBadRequest) {
			r.conn.retire()
		}
		// A server need not have the stream. With a conflict, it has yet to notice that the last one ended.
		return response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusConflict
	}
	r.hadStream = true
	opened()
	for event := range events(response.Body) {
		if message, err := jsonrpc.DecodeMessage(event); err == nil {
			r.conn.receive(message)
		}
	}
	return true
}
