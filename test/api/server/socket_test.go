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

	"github.com/approvald/approvald/test/kit/servertest"
)

// socket is a client that goes only as far as a test tells it to.
type socket struct {
	net.Conn
	replies *bufio.Reader
	t       *testing.T
}

func (o *office) dial() socket {
	o.t.Helper()
	conn := must(new(net.Dialer).DialContext(o.t.Context(), "tcp", strings.TrimPrefix(o.URL, "http://")))(o.t)
	o.t.Cleanup(func() { _ = conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(servertest.Patience)); err != nil {
		o.t.Fatal(err)
	}
	return socket{conn, bufio.NewReader(conn), o.t}
}

// header is that of a call such as "GET /v1/me".
func header(call string, lines ...string) string {
	return call + " HTTP/1.1\r\n" + strings.Join(append(lines, "Host: approvald", "", ""), "\r\n")
}

func (o *office) begin(call string, headerLines ...string) socket {
	o.t.Helper()
	return o.dial().send(header(call, headerLines...))
}

// beginUpload returns once the replica is waiting for the body.
func (o *office) beginUpload(path string, size int, headerLines ...string) socket {
	o.t.Helper()
	s := o.begin("POST "+path, append(headerLines, "Expect: 100-continue", fmt.Sprint("Content-Length: ", size))...)
	if status, _ := s.reply(); status != http.StatusContinue {
		o.t.Fatalf("an upload began with %d", status)
	}
	return s
}

func (s socket) send(text string) socket {
	s.t.Helper()
	must(io.WriteString(s, text))(s.t)
	return s
}

func (s socket) reply() (status int, header http.Header) {
	s.t.Helper()
	response, err := http.ReadResponse(s.replies, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	must(io.Copy(io.Discard, response.Body))(s.t)
	return response.StatusCode, response.Header
}

func (s socket) want(status int) http.Header {
	s.t.Helper()
	got, header := s.reply()
	same(s.t, "status", got, status)
	return header
}

func bearer(as *servertest.Client) string { return "Authorization: Bearer " + as.Key }

const asForm = "Content-Type: application/x-www-form-urlencoded"

// cookie signs somebody in to the inbox, and returns the header line that shows it.
func (o *office) cookie(as *servertest.Client) string {
	o.t.Helper()
	form := "key=" + as.Key
	cookie, _, _ := strings.Cut(o.beginUpload("/sign-in", len(form), asForm).send(form).want(http.StatusSeeOther).Get("Set-Cookie"), ";")
	return "Cookie: " + cookie
}
