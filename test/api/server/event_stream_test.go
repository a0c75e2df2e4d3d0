package server_test

import (
	"bufio"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// stream reads server-sent events.
type stream struct {
	lines *bufio.Reader
	t     *testing.T
}

// follow opens the event stream, with these extra header names and values.
func follow(ws *servertest.Workspace, as *servertest.Client, query string, headers ...string) stream {
	ws.T.Helper()
	call := expect.Must(http.NewRequestWithContext(ws.T.Context(), http.MethodGet, ws.URL+"/v1/events"+query, nil))(ws.T)
	call.Header.Set("Authorization", "Bearer "+as.Key)
	call.Header.Set("Accept", "text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		call.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Client{Transport: new(http.Transport), Timeout: servertest.Patience}).Do(call)
	if err != nil {
		ws.T.Fatal(err)
	}
	ws.T.Cleanup(func() { _ = response.Body.Close() })
	if got := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || got != "text/event-stream" {
		ws.T.Fatalf("the stream began with %d and %s", response.StatusCode, got)
	}
	return stream{bufio.NewReader(response.Body), ws.T}
}

func (s stream) next() rawjson.Value {
	s.t.Helper()
	frame := map[string]string{}
	for {
		line := strings.TrimSuffix(expect.Must(s.lines.ReadString('\n'))(s.t), "\n")
		if line == "" && frame["data"] != "" {
			break
		}
		name, value, _ := strings.Cut(line, ": ")
		frame[name] = value
	}
	event := rawjson.Value(frame["data"])
	expect.Equal(s.t, "id", frame["id"], field(event, "seq"))
	expect.Equal(s.t, "event", frame["event"], field(event, "type"))
	if err := servertest.ConformsTo("Event", event); err != nil {
		s.t.Error(err)
	}
	return event
}

// drain reads on until the server ends the stream, which it must do cleanly.
func (s stream) drain() {
	if _, err := io.Copy(io.Discard, s.lines); err != nil {
		s.t.Errorf("the stream did not end: %v", err)
	}
}

func TestTheStreamResumesOnAnotherReplicaWithNoGap(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	query := "?after=" + strconv.Itoa(len(ws.Events()))
	first := follow(ws, ws.Admin, query)
	askRefund(elsewhere)
	id := askRefund(ws)
	seen := first.next()
	expect.Equal(t, "live event", field(seen, "approval_id"), id)

	second := ws.On(ws.Replica())
	ws.Stop()
	first.drain()
	second.Approve(id)
	// A browser reconnects to the same URL, so the header must win over the query.
	resumed := follow(second, second.Admin, query, "Last-Event-ID", field(seen, "seq"))
	missed := resumed.next()
	expect.Equal(t, "missed event", field(missed, "type"), "approval.decided")
	expect.Equal(t, "follows", field(missed, "prev_hash"), field(seen, "hash"))
	second.Claim(id, "worker-1").Want(http.StatusOK)
	expect.Equal(t, "live again", field(resumed.next(), "type"), "approval.claimed")
}

func TestRevokingAKeyEndsItsStreamsOnEveryReplica(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	revoked, kept := ws.As(auth.Viewer, "auditor"), ws.As(auth.Viewer, "auditor")
	query := "?after=" + strconv.Itoa(len(ws.Events()))
	here, there, other := follow(ws, revoked, query), follow(ws.On(ws.Replica()), revoked, query), follow(ws, kept, query)

	ws.Admin.Do(http.MethodDelete, "/v1/keys/"+revoked.KeyID, "").Want(http.StatusNoContent)
	here.drain()
	there.drain()
	expect.Equal(t, "on the principal's other key", field(other.next(), "type"), "key.revoked")
}

func TestAStreamThatIsRefusedGetsAProblem(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	open := func(as *servertest.Client, lastEventID string) int {
		return as.Do(http.MethodGet, "/v1/events", "", "Accept", "text/event-stream", "Last-Event-ID", lastEventID).Status
	}
	expect.Equal(t, "no key", open(ws.WithKey(""), "0"), http.StatusUnauthorized)
	expect.Equal(t, "an agent", open(ws.Agent, "0"), http.StatusForbidden)
	expect.Equal(t, "a negative id", open(ws.Admin, "-1"), http.StatusUnprocessableEntity)
	expect.Equal(t, "no number", open(ws.Admin, "abc"), http.StatusUnprocessableEntity)
}
