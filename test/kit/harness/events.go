//go:build e2e

package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// An Event is one sealed change.
type Event struct {
	Seq        int    `json:"seq"`
	Type       string `json:"type"`
	ApprovalID string `json:"approval_id"`
	PrevHash   string `json:"prev_hash"`
	Hash       string `json:"hash"`
}

// SettledEvents returns the workspace's events once all that happened so far is sealed. Sealing
// follows the commit, so the agent makes one more event and the client reads until it shows.
func (c *Client) SettledEvents(agent *Client) []Event {
	c.t.Helper()
	marker := agent.Ask(NewRequest())
	var events []Event
	Eventually(c.t, "the sealer to catch up", func() bool {
		after := 0
		if len(events) > 0 {
			after = events[len(events)-1].Seq
		}
		page := Decode[Page[Event]](c.t, c.Get(fmt.Sprintf("/v1/events?limit=200&after=%d", after)), http.StatusOK)
		events = append(events, page.Items...)
		return !page.HasMore && slices.ContainsFunc(events, func(e Event) bool { return e.ApprovalID == marker.ID })
	})
	return events
}

// A Stream is an open connection to the server-sent event stream.
type Stream struct {
	// Events is closed when the stream ends.
	Events <-chan StreamedEvent
	// Close hangs up.
	Close context.CancelFunc
}

// A StreamedEvent is an event with the id that a client would reconnect with.
type StreamedEvent struct {
	ID string
	Event
}

// Follow opens the event stream. An empty lastEventID starts at the beginning.
func (c *Client) Follow(lastEventID string) Stream {
	c.t.Helper()
	header := http.Header{"Accept": {"text/event-stream"}}
	if lastEventID != "" {
		header.Set("Last-Event-ID", lastEventID)
	}
	ctx, cancel := context.WithCancel(c.t.Context())
	c.t.Cleanup(cancel)
	response, err := c.send(ctx, http.MethodGet, "/v1/events", nil, header) //nolint:bodyclose // the reader below closes it
	if err != nil {
		c.t.Fatalf("open the event stream: %v", err)
	}
	events := make(chan StreamedEvent)
	go func() {
		defer close(events)
		defer func() { _ = response.Body.Close() }()
		readStream(ctx, response.Body, events)
	}()
	if response.StatusCode != http.StatusOK {
		c.t.Fatalf("open the event stream: %s", response.Status)
	}
	return Stream{Events: events, Close: cancel}
}

func readStream(ctx context.Context, body io.Reader, events chan<- StreamedEvent) {
	fields := map[string]string{}
	for lines := bufio.NewScanner(body); lines.Scan(); {
		if name, value, _ := strings.Cut(lines.Text(), ":"); lines.Text() != "" {
			fields[name] = strings.TrimPrefix(value, " ")
			continue
		}
		if data, ok := fields["data"]; ok {
			event := StreamedEvent{ID: fields["id"]}
			_ = json.Unmarshal([]byte(data), &event.Event) // bad data shows as an event without a number
			select {
			case events <- event:
			case <-ctx.Done():
				return
			}
		}
		clear(fields)
	}
}
