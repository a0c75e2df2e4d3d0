//go:build e2e

package e2e

import (
	"strconv"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestEventStreamResumesOnAnotherReplicaWithNoGap(t *testing.T) {
	t.Parallel()
	const reconnects, eventsPerConnection = 12, 17
	c := newCluster(t, 2)
	load := startWorkload(t, c)

	var streamed []harness.Event
	var lastID string
	follow := func(replica, count int) {
		stream := c.admin(replica).Follow(lastID)
		defer stream.Close()
		for range count {
			event := harness.Receive(t, "the next event", stream.Events)
			if want := len(streamed) + 1; event.Seq != want || event.ID != strconv.Itoa(want) {
				t.Fatalf("the stream gave %+v, want event %d", event, want)
			}
			streamed, lastID = append(streamed, event.Event), event.ID
		}
	}
	for replica := range reconnects {
		follow(replica, eventsPerConnection)
	}
	load.stop()
	listed := c.settledEvents()
	follow(1, len(listed)-len(streamed))

	for i, event := range listed {
		if streamed[i] != event {
			t.Errorf("streamed %+v, but listed %+v", streamed[i], event)
		}
	}
	load.expectNothingLost(t, c)
	if _, failures := load.results(); len(failures) > 0 {
		t.Errorf("%d writes failed, first %s", len(failures), failures[0])
	}
}

// endOf discards the stream's events, and is closed when the stream is.
func endOf(stream harness.Stream) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for range stream.Events { //nolint:revive // draining
		}
	}()
	return ended
}
