// Package slacktest is a stand-in for Slack, on loopback. It enforces the limits, errors, signatures
// and deadlines that Slack documents, and uses none of slack-go, so the two cannot share a mistake.
package slacktest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"
)

// The credentials that it accepts.
const (
	BotToken      = "xoxb-stand-in"
	AppToken      = "xapp-stand-in"
	SigningSecret = "5151515151515151"
)

// Its channels. A member's id can be posted to as well.
const (
	Channel   = "C0123ABCD"
	Uninvited = "C0UNINVITED"
	Archived  = "C0ARCHIVED"
)

// Options change its sense of time. The zero Options are Slack's own.
type Options struct {
	// Second is the unit of the rate limits.
	Second time.Duration
	// Deadline is how long an acknowledgement may take, and how long a trigger lasts.
	Deadline time.Duration
}

// Slack is a running stand-in.
type Slack struct {
	APIURL string

	options Options
	server  *httptest.Server
	closed  chan struct{}

	mu       sync.Mutex
	changed  chan struct{}
	record   Record
	serial   int
	faults   map[string]Fault
	lastCall map[string]time.Time
	triggers map[string]*trigger
	tickets  map[string]bool
	sockets  []*socket
	acks     map[string]chan struct{}
	// requestURL is empty in Socket Mode.
	requestURL string
}

// Record is what Slack has seen so far.
type Record struct {
	Calls    []Call
	Messages []Message
	// Whispers are the ephemeral messages.
	Whispers []Message
	Dialogs  []Dialog
	// Connections counts the open ones, and Hellos all that there have been.
	Connections, Hellos int
}

// Call is one request to the Web API. Its Body has no form encoding, and its Error is empty if it succeeded.
type Call struct{ Method, Body, Error string }

// Count is how many calls of a method ended with this error.
func (r Record) Count(method, code string) int {
	return len(slices.DeleteFunc(slices.Clone(r.Calls), func(c Call) bool { return c.Method != method || c.Error != code }))
}

// Fault is how a method fails.
type Fault struct {
	// Error comes with the status 200, unless there is a Status.
	Error  string
	Status int
	Header http.Header
	Hang   bool
	// Times is 0 for every call.
	Times int
}

// Start runs a stand-in until Close.
func Start(options Options) *Slack {
	if options.Second == 0 {
		options.Second = time.Second
	}
	if options.Deadline == 0 {
		options.Deadline = 3 * time.Second
	}
	s := &Slack{
		options: options, closed: make(chan struct{}), changed: make(chan struct{}), faults: map[string]Fault{},
		lastCall: map[string]time.Time{}, triggers: map[string]*trigger{}, tickets: map[string]bool{}, acks: map[string]chan struct{}{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", s.serveAPI)
	mux.HandleFunc("GET /link", s.serveSocket)
	s.server = httptest.NewServer(mux)
	s.APIURL = s.server.URL + "/api/"
	return s
}

// Close stops it.
func (s *Slack) Close() {
	close(s.closed)
	s.DropConnections()
	s.server.Close()
}

// Fail makes a method fail. The zero Fault mends it.
func (s *Slack) Fail(method string, fault Fault) {
	s.change(func() { s.faults[method] = fault })
}

// Delete removes a message, as an admin of Slack can.
func (s *Slack) Delete(m Message) {
	s.change(func() {
		s.record.Messages = slices.DeleteFunc(s.record.Messages, func(other Message) bool { return other.Timestamp == m.Timestamp })
	})
}

// Await returns the record as soon as it satisfies done, or as it is when ctx ends.
func (s *Slack) Await(ctx context.Context, done func(Record) bool) (Record, error) {
	for {
		s.mu.Lock()
		r, changed := s.record, s.changed
		r.Messages, r.Connections = slices.Clone(r.Messages), len(s.sockets)
		s.mu.Unlock()
		if done(r) {
			return r, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return r, ctx.Err()
		}
	}
}

func (s *Slack) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	close(s.changed)
	s.changed = make(chan struct{})
}

// newID needs the lock.
func (s *Slack) newID() string {
	s.serial++
	return fmt.Sprintf("1700000000.%06d", s.serial)
}
