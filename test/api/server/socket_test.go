package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// socket is a client that goes only as far as a test tells it to.
type socket struct {
	net.Conn
	replies *bufio.Reader
	t       *testing.T
}

func dial(ws *servertest.Workspace) socket {
	ws.T.Helper()
	conn := expect.Must(new(net.Dialer).DialContext(ws.T.Context(), "tcp", strings.TrimPrefix(ws.URL, "http://")))(ws.T)
	ws.T.Cleanup(func() { _ = conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(servertest.Patience)); err != nil {
		ws.T.Fatal(err)
	}
	return socket{conn, bufio.NewReader(conn), ws.T}
}

// header is that of a call such as "GET /v1/me".
func header(call string, lines ...string) string {
	return call + " HTTP/1.1\r\n" + strings.Join(append(lines, "Host: approvald", "", ""), "\r\n")
}

func beginCall(ws *servertest.Workspace, call string, headerLines ...string) socket {
	ws.T.Helper()
	return dial(ws).send(header(call, headerLines...))
}

// beginUpload returns once the replica is waiting for the body.
func beginUpload(ws *servertest.Workspace, path string, size int, headerLines ...string) socket {
	ws.T.Helper()
	s := beginCall(ws, "POST "+path, append(headerLines, "Expect: 100-continue", fmt.Sprint("Content-Length: ", size))...)
	if status, _ := s.reply(); status != http.StatusContinue {
		ws.T.Fatalf("an upload began with %d", status)
	}
	return s
}

func (s socket) send(text string) socket {
	s.t.Helper()
	expect.Must(io.WriteString(s, text))(s.t)
	return s
}

func (s socket) reply() (status int, header http.Header) {
	s.t.Helper()
	response, err := http.ReadResponse(s.replies, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	expect.Must(io.Copy(io.Discard, response.Body))(s.t)
	return response.StatusCode, response.Header
}

func (s socket) want(status int) http.Header {
	s.t.Helper()
	got, header := s.reply()
	expect.Equal(s.t, "status", got, status)
	return header
}

func bearer(as *servertest.Client) string { return "Authorization: Bearer " + as.Key }

const asForm = "Content-Type: application/x-www-form-urlencoded"

// cookieOf signs somebody in to the inbox, and returns the header line that shows it.
func cookieOf(ws *servertest.Workspace, as *servertest.Client) string {
	ws.T.Helper()
	form := "key=" + as.Key
	cookie, _, _ := strings.Cut(beginUpload(ws, "/sign-in", len(form), asForm).send(form).want(http.StatusSeeOther).Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}
