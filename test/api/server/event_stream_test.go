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
	"github.com/approvald/approvald/test/kit/servertest"
)

// stream reads server-sent events.
type stream struct {
	lines *bufio.Reader
	t     *testing.T
}

// follow opens the event stream, with these extra header names and values.
func (o *office) follow(as *servertest.Client, query string, headers ...string) stream {
	o.t.Helper()
	call := must(http.NewRequestWithContext(o.t.Context(), http.MethodGet, o.URL+"/v1/events"+query, nil))(o.t)
	call.Header.Set("Authorization", "Bearer "+as.Key)
	call.Header.Set("Accept", "text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		call.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Client{Transport: new(http.Transport), Timeout: servertest.Patience}).Do(call)
	if err != nil {
		o.t.Fatal(err)
	}
	o.t.Cleanup(func() { _ = response.Body.Close() })
	if got := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || got != "text/event-stream" {
		o.t.Fatalf("the stream began with %d and %s", response.StatusCode, got)
	}
	return stream{bufio.NewReader(response.Body), o.t}
}

func (s stream) next() rawjson.Value {
	s.t.Helper()
	frame := map[string]string{}
	for {
		line := strings.TrimSuffix(must(s.lines.ReadString('\n'))(s.t), "\n")
		if line == "" && frame["data"] != "" {
			break
		}
		name, value, _ := strings.Cut(line, ": ")
		frame[name] = value
	}
	event := rawjson.Value(frame["data"])
	same(s.t, "id", frame["id"], field(event, "seq"))
	same(s.t, "event", frame["event"], field(event, "type"))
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
	o := newOffice(t)
	elsewhere := officeOn(t, o.Server, "other")
	query := "?after=" + strconv.Itoa(len(o.events()))
	first := o.follow(o.admin, query)
	elsewhere.ask()
	id := o.ask()
	seen := first.next()
	same(t, "live event", field(seen, "approval_id"), id)

	second := o.on(o.Replica())
	o.Stop()
	first.drain()
	second.approve(id)
	// A browser reconnects to the same URL, so the header must win over the query.
	resumed := second.follow(second.admin, query, "Last-Event-ID", field(seen, "seq"))
	missed := resumed.next()
	same(t, "missed event", field(missed, "type"), "approval.decided")
	same(t, "follows", field(missed, "prev_hash"), field(seen, "hash"))
	second.claim(id)
	same(t, "live again", field(resumed.next(), "type"), "approval.claimed")
}

func TestRevokingAKeyEndsItsStreamsOnEveryReplica(t *testing.T) {
	o := newOffice(t)
	revoked, kept := o.As(auth.Viewer, "auditor"), o.As(auth.Viewer, "auditor")
	query := "?after=" + strconv.Itoa(len(o.events()))
	here, there, other := o.follow(revoked, query), o.on(o.Replica()).follow(revoked, query), o.follow(kept, query)

	o.admin.Do(http.MethodDelete, "/v1/keys/"+revoked.KeyID, "").Want(http.StatusNoContent)
	here.drain()
	there.drain()
	same(t, "on the principal's other key", field(other.next(), "type"), "key.revoked")
}

func TestAStreamThatIsRefusedGetsAProblem(t *testing.T) {
	o := newOffice(t)
	open := func(as *servertest.Client, lastEventID string) int {
		return as.Do(http.MethodGet, "/v1/events", "", "Accept", "text/event-stream", "Last-Event-ID", lastEventID).Status
	}
	same(t, "no key", open(o.WithKey(""), "0"), http.StatusUnauthorized)
	same(t, "an agent", open(o.agent, "0"), http.StatusForbidden)
	same(t, "a negative id", open(o.admin, "-1"), http.StatusUnprocessableEntity)
	same(t, "no number", open(o.admin, "abc"), http.StatusUnprocessableEntity)
}
