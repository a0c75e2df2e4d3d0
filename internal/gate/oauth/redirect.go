package oauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

const redirectPath = "/callback"

// redirect is where the browser brings the authorization server's answer.
type redirect struct{ listener net.Listener }

func listenForRedirect(ctx context.Context, port uint16) (redirect, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return redirect{}, fmt.Errorf("the browser would have no port to return to (oauth.callback_port): %w", err)
	}
	return redirect{listener}, nil
}

func (r redirect) url() string { return "http://" + r.listener.Addr().String() + redirectPath }

func (r redirect) close() { _ = r.listener.Close() }

// await passes over a request with another state, so that an old tab cannot end this login.
func (r redirect) await(ctx context.Context, state string) (*auth.AuthorizationResult, error) {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: requestTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		answer := request.URL.Query()
		if request.URL.Path != redirectPath || answer.Get("state") != state {
			http.Error(w, "This is not the login that approvald is waiting for.", http.StatusBadRequest)
			return
		}
		const page = "You can close this page. The terminal says how the login went.\n"
		w.Header().Set("Content-Length", strconv.Itoa(len(page))) // The page is then whole before the server closes.
		_, _ = io.WriteString(w, page)
		_ = http.NewResponseController(w).Flush()
		select {
		case answers <- answer:
		default:
		}
	})}
	go func() { _ = server.Serve(r.listener) }()
	defer func() { _ = server.Close() }()
	select {
	case <-ctx.Done():
		return nil, errors.New("it was stopped before the browser came back")
	case answer := <-answers:
		if answer.Has("error") || answer.Get("code") == "" {
			return nil, fmt.Errorf("the authorization server gave no code: %q", strings.TrimSpace(answer.Get("error")+" "+answer.Get("error_description")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: state, Iss: answer.Get("iss")}, nil
	}
}
