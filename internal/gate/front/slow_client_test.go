package front

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// onePipe accepts one connection, which has no buffer.
type onePipe struct {
	net.Listener
	conns chan net.Conn
}

func (l onePipe) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l onePipe) Close() error {
	close(l.conns)
	return nil
}

// slow answers an hour after it was asked.
type slow struct{ Handler }

func (slow) Close() {}

func (slow) Handle(ctx context.Context, _ *Request) (rawjson.Value, error) {
	select {
	case <-time.After(time.Hour):
	case <-ctx.Done():
	}
	return rawjson.Value(`{"decided":true}`), nil
}

func callSlowServer(t *testing.T, raw string) net.Conn {
	sessions := NewSessions(func(*Session) Handler { return slow{} })
	server := httplimit.NewServer(http.HandlerFunc(sessions.ServeStreamable), httplimit.Timeouts{}, slog.New(slog.DiscardHandler))
	ours, theirs := net.Pipe()
	listener := onePipe{conns: make(chan net.Conn, 1)}
	listener.conns <- theirs
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	if _, err := io.WriteString(ours, raw); err != nil {
		t.Fatal(err)
	}
	return ours
}

func TestOnlySlowAndOversizedClientsAreDropped(t *testing.T) {
	const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call"}`
	header := func(length int) string {
		return fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: gate\r\nContent-Length: %d\r\n\r\n", length)
	}
	for name, c := range map[string]struct {
		sent       string
		readsAfter time.Duration
		want       string
	}{
		"a long wait":      {header(len(body)) + body, 0, `"result":{"decided":true}`},
		"a stalled header": {"POST /mcp HTTP/1.1\r\n", 0, ""},
		"a stalled body":   {header(len(body)) + "{", 0, "408 Request Timeout"},
		"a stalled reader": {header(len(body)) + body, time.Minute, ""},
		"a large body":     {header(httplimit.MaxBodyBytes + 1), 0, "larger than 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn := callSlowServer(t, c.sent)
				time.Sleep(c.readsAfter)
				reply, err := io.ReadAll(conn)
				if err != nil || !strings.Contains(string(reply), c.want) || c.want == "" && len(reply) > 0 {
					t.Errorf("got %.200q (%v), want %q", reply, err, c.want)
				}
				time.Sleep(time.Minute) // The server lingers over a body that it has not read.
			})
		})
	}
}
