package webhook

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const patience = 30 * time.Second

// send makes one attempt, which must return, at a receiver on loopback.
func send(ctx context.Context, t *testing.T, url string) Attempt {
	t.Helper()
	sender := NewSender(newGuard(t, "127.0.0.0/8,::1"))
	defer sender.Close()
	done := make(chan Attempt, 1)
	go func() { done <- sender.Send(ctx, Message{ID: "msg_1", URL: url, Secrets: []string{NewSecret()}}) }()
	select {
	case attempt := <-done:
		return attempt
	case <-time.After(patience):
		t.Fatal("the attempt never ended")
		return Attempt{}
	}
}

// stallAfter is a receiver that writes these bytes, and then keeps the connection open.
func stallAfter(t *testing.T, reply string) (url string) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, reply)
			<-t.Context().Done()
			_ = conn.Close()
		}
	}))
	t.Cleanup(receiver.Close)
	return receiver.URL
}

func TestAReceiverThatStallsCannotHoldAnAttemptPastItsDeadline(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]string{
		"in silence":       "",
		"in the headers":   "HTTP/1.1 200 OK\r\n",
		"in the body":      "HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\nok",
		"after an upgrade": "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			defer cancel()
			if got := send(ctx, t, stallAfter(t, reply)); got.ResponseStatus == 0 && !strings.Contains(got.Error, "no response") {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAnEndlessBodyIsNotReadToItsEnd(t *testing.T) {
	t.Parallel()
	url := stallAfter(t, "HTTP/1.1 200 OK\r\n\r\n"+strings.Repeat("x", 1<<17))
	if got := send(t.Context(), t, url); got.ResponseStatus != http.StatusOK {
		t.Errorf("got %+v", got)
	}
}

func TestAFailureSaysWhyWithoutQuotingTheURLOrTheReceiver(t *testing.T) {
	t.Parallel()
	plain := httptest.NewServer(http.NotFoundHandler())
	defer plain.Close()
	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	selfSigned.StartTLS()
	defer selfSigned.Close()

	for url, want := range map[string]string{
		selfSigned.URL: "certificate",
		strings.Replace(plain.URL, "http", "https", 1):   "does not speak TLS",
		stallAfter(t, "hush\r\n\r\n"):                    "did not answer in HTTP",
		stallAfter(t, "HTTP/1.1 200 OK\r\nhush\r\n\r\n"): "did not answer in HTTP",
	} {
		if got := send(t.Context(), t, url+"/hush"); !strings.Contains(got.Error, want) || strings.Contains(got.Error, "hush") {
			t.Errorf("got %+v, want an error with %q", got, want)
		}
	}
}

// Go never proxies loopback, so this needs a name. The dial is replaced, and nothing is resolved.
func TestAmbientProxiesAreIgnored(t *testing.T) {
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		t.Setenv(variable, "http://proxy.invalid:3128")
	}
	t.Setenv("NO_PROXY", "other.invalid")
	sender := NewSender(newGuard(t, ""))
	dialled := make(chan string, 1)
	sender.transport.DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
		dialled <- address
		return nil, errors.ErrUnsupported
	}
	for url, want := range map[string]string{"http://agent.invalid": "agent.invalid:80", "https://agent.invalid": "agent.invalid:443"} {
		sender.Send(t.Context(), Message{URL: url})
		if got := <-dialled; got != want {
			t.Errorf("dialled %s, want %s", got, want)
		}
	}
}
