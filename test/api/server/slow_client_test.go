//go:build e2e

package server_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Any call may outlast briefly on a busy machine, so those that only prepare a test go to a replica without it.
const briefly = time.Second

// pipeListener makes connections that have no buffer, so that any reply stalls unless it is read.
type pipeListener struct {
	net.Listener
	dialled chan net.Conn
}

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.dialled; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error {
	close(l.dialled)
	return l.Listener.Close()
}

func TestAHeaderThatStallsOrNeverEndsIsDropped(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	padding := func(size int) string { return "X-Padding: " + strings.Repeat("x", size) }
	beginCall(ws, "GET /healthz", padding(63<<10)).want(http.StatusOK)
	beginCall(ws, "GET /healthz", padding(69<<10)).want(http.StatusRequestHeaderFieldsTooLarge)

	ws = ws.On(ws.Replica(func(config *server.Config) { config.Timeouts.Header = briefly }))
	for _, stalled := range []socket{dial(ws), dial(ws).send("GET /healthz HTTP/1.1\r\nHost: approvald\r\n")} {
		// It is a reset if the time ran out before the replica read what was sent.
		if reply, err := io.ReadAll(stalled); len(reply) > 0 || err != nil && !errors.Is(err, syscall.ECONNRESET) {
			t.Errorf("got %q and %v, want the connection to end with no reply", reply, err)
		}
	}
}

func TestABodyThatStallsIsRefusedAtEachEntrance(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	cookie := cookieOf(ws, ws.Reviewer)
	ws = ws.On(ws.Replica(admitting(limit.Limits{}), func(config *server.Config) {
		config.Timeouts.Request = briefly
		config.Senders = map[notify.Type]notify.Sender{slack.Type: slack.New(slack.Config{SigningSecret: "secret", APIURL: "http://" + config.Listener.Addr().String() + "/"})}
	}))
	signed := []string{fmt.Sprint("X-Slack-Request-Timestamp: ", time.Now().Unix()), "X-Slack-Signature: v0=" + strings.Repeat("0", 64)}
	for _, stalled := range []socket{
		beginUpload(ws, "/v1/approvals", 100, bearer(ws.Agent)),
		beginUpload(ws, "/mcp", 100, bearer(ws.Reviewer)),
		beginUpload(ws, "/approvals/x/cancel", 100, cookie, asForm),
		beginUpload(ws, "/sign-in", 100, asForm),
		beginUpload(ws, slack.InteractionsPath, 100, signed...),
	} {
		stalled.want(http.StatusRequestTimeout)
	}
}

func TestAFormPastItsLimitIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for size, status := range map[int]int{64 << 10: http.StatusUnauthorized, 64<<10 + 1: http.StatusRequestEntityTooLarge} {
		beginUpload(ws, "/sign-in", size, asForm).send("key=" + strings.Repeat("x", size-len("key="))).want(status)
	}
	cookie := cookieOf(ws, ws.Reviewer)
	beginCall(ws, "POST /approvals/x/cancel", cookie, asForm, fmt.Sprint("Content-Length: ", 32<<20+1)).want(http.StatusRequestEntityTooLarge)
	_ = beginUpload(ws, "/approvals/x/cancel", 32<<20, cookie, asForm).Close()
}

func TestAWaitMayOutlastTheTimesForARequestAndAReply(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	call := "GET /v1/approvals/" + askRefund(ws) + "?wait=3"
	ws = ws.On(ws.Replica(func(config *server.Config) {
		config.Timeouts, config.WaitsInHandlers = httplimit.Timeouts{Request: 2 * briefly, Reply: 2 * briefly}, 1
	}))
	for _, waiting := range []socket{beginCall(ws, call, bearer(ws.Agent)), beginCall(ws, call, bearer(ws.Agent))} {
		waiting.want(http.StatusOK)
	}
}

func TestAReaderThatStallsIsDroppedAtEachEntrance(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	id, cookie, dialled := askRefund(ws), cookieOf(ws, ws.Reviewer), make(chan net.Conn)
	ws.Replica(admitting(limit.Limits{}), func(config *server.Config) {
		config.Listener, config.Timeouts = pipeListener{config.Listener, dialled}, httplimit.Timeouts{Reply: briefly, StreamWrite: briefly}
		config.WaitsInHandlers = 1 // Of the two waits, one stays and one is taken out.
	})
	const list = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`
	var readers []net.Conn
	for _, call := range []string{
		header("GET /v1/approvals/"+id, bearer(ws.Agent)),
		header("GET /v1/approvals/"+id+"?wait=0.01", bearer(ws.Agent)),
		header("GET /v1/approvals/"+id+"?wait=0.01", bearer(ws.Agent)),
		header("GET /approvals/"+id, cookie),
		header("GET /v1/events", bearer(ws.Admin), "Accept: text/event-stream"),
		header("GET /v1/audit/export", bearer(ws.Admin)),
		header("POST /mcp", bearer(ws.Reviewer), "Content-Type: application/json", "Accept: application/json, text/event-stream",
			fmt.Sprint("Content-Length: ", len(list))) + list,
	} {
		ours, theirs := net.Pipe()
		dialled <- theirs
		expect.Must(io.WriteString(ours, call))(t)
		readers = append(readers, ours)
	}
	for i, reader := range readers {
		servertest.Eventually(t, fmt.Sprint("the end of call ", i), func() bool { return reader.SetDeadline(time.Time{}) != nil })
	}
}
