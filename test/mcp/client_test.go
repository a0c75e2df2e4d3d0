//go:build e2e

package mcp

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

// A profile is who a client is, and what it offers.
type profile struct {
	// Name is also in each answer to sampling and elicitation.
	Name string `json:"name"`
	// Root is a URI. A client that has one offers roots, sampling and elicitation.
	Root  string `json:"root"`
	Tasks bool   `json:"tasks"`
}

// A sender performs one operation of a client library. Any goroutine may use it.
type sender func(method string, params object, timeout time.Duration) answer

// A library opens a client that has not connected yet, and reports each notification and question that reaches it.
type library func(report func(event)) sender

// An event is a notification or a question from the server.
type event struct {
	Method string `json:"method"`
	Params any    `json:"params,omitempty"`
}

// A client is one session of a real MCP client.
type client struct {
	t    *testing.T
	send sender
	// hello is what the server said about itself.
	hello answer

	mu     sync.Mutex
	events []string
}

func connect(t *testing.T, open library, to endpoint, as profile) *client {
	t.Helper()
	c := &client{t: t}
	c.send = open(c.report)
	c.hello = c.do("connect", convert[object](struct {
		endpoint
		profile
	}{to, as}))
	c.hello.expect(t)
	t.Cleanup(func() {
		if closed := c.do("close", nil); closed.Error != nil {
			t.Errorf("closing the client: %s", closed)
		}
	})
	return c
}

func (c *client) report(e event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events = append(c.events, encode(convert[object](e)))
}

func (c *client) do(method string, params object) answer {
	if params == nil {
		params = object{}
	}
	return c.send(method, params, harness.Patience)
}

func (c *client) call(params object) answer { return c.do("tools/call", params) }

func tool(name string, arguments object) object {
	if arguments == nil {
		arguments = object{}
	}
	return object{"name": name, "arguments": arguments}
}

// callUntilAnswered calls again while it is told to, as a model would.
func (c *client) callUntilAnswered(params object) <-chan answer {
	answers := make(chan answer, 1)
	go func() {
		got := c.call(params)
		for got.notice().Code == "APPROVAL_PENDING" {
			got = c.call(params)
		}
		answers <- got
	}()
	return answers
}

// heard returns the events so far that have every mention, as JSON.
func (c *client) heard(mentions ...string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.events), func(e string) bool { return len(missing(e, mentions)) > 0 })
}

func (c *client) hears(mentions ...string) {
	c.t.Helper()
	harness.Eventually(c.t, "an event with "+strings.Join(mentions, " and "), func() bool { return len(c.heard(mentions...)) > 0 })
}

// repeatUntilHeard is for an event that is lost if a stream is not open yet, which no client waits for.
func (c *client) repeatUntilHeard(method string, params object, mentions ...string) {
	c.t.Helper()
	harness.Eventually(c.t, "an event with "+strings.Join(mentions, " and "), func() bool {
		c.do(method, params).expect(c.t)
		return len(c.heard(mentions...)) > 0
	})
}

// callUntil is for a change that a server makes in the background.
func (c *client) callUntil(params object, mention string) {
	c.t.Helper()
	harness.Eventually(c.t, "an answer with "+mention, func() bool {
		got := c.call(params)
		got.expect(c.t)
		return strings.Contains(got.String(), mention)
	})
}
