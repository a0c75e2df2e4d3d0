package wake

import (
	"slices"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/approval"
)

func TestAWakeReachesEveryWaiterOnItsTopicAndNoOther(t *testing.T) {
	t.Parallel()
	bus := NewBus()
	topic := Topic{1, "apr_1"}
	closed := new(approval.Approval)
	subscribe := func(topic Topic) <-chan *approval.Approval {
		woken, stop := bus.Local.Subscribe(topic)
		t.Cleanup(stop)
		return woken
	}
	waiters := []<-chan *approval.Approval{subscribe(topic), subscribe(topic)}
	others := []<-chan *approval.Approval{subscribe(Topic{2, "apr_1"}), subscribe(Topic{1, "apr_2"}), subscribe(Topic{1, ""})}

	bus.Publish(topic, closed)
	bus.Local.Wake(topic, nil) // Nobody has read the first, and this must not block.
	for _, woken := range waiters {
		if len(woken) != 1 || <-woken != closed {
			t.Error("a waiter did not get the approval")
		}
	}
	for _, woken := range others {
		if len(woken) != 0 {
			t.Error("another topic's waiter was woken")
		}
	}
	if got := bus.Remote.Take(); !slices.Equal(got, []Topic{topic}) {
		t.Errorf("other replicas are told of %v", got)
	}
}

func TestATopicLastsAsLongAsItsWaiters(t *testing.T) {
	t.Parallel()
	hub := NewHub()
	topic := Topic{1, "apr_1"}
	_, stop := hub.Subscribe(topic)
	var waiters sync.WaitGroup
	for range 50 {
		waiters.Go(func() {
			woken, stop := hub.Subscribe(topic)
			defer stop()
			if hub.Wake(topic, nil); len(woken) != 1 {
				t.Error("a wake after subscribing was lost")
			}
		})
	}
	waiters.Wait()
	if got := hub.Topics(); !slices.Equal(got, []Topic{topic}) {
		t.Errorf("with one waiter left: %v", got)
	}
	if stop(); len(hub.Topics()) != 0 {
		t.Errorf("with none: %v", hub.Topics())
	}
}

func TestAnOutboxThatNobodyEmptiesStaysBounded(t *testing.T) {
	t.Parallel()
	outbox := NewOutbox()
	for range maxQueued + 10 {
		outbox.Add(Topic{})
	}
	if taken, left := len(outbox.Take()), len(outbox.Take()); taken != maxQueued || left != 0 {
		t.Errorf("it held %d topics and then %d", taken, left)
	}
}

func TestOtherReplicasAlwaysHearAndAtOnceUnlessTheWaiterIsHere(t *testing.T) {
	t.Parallel()
	for topic, wantUrgent := range map[Topic]int{{1, "here"}: 0, {1, "elsewhere"}: 1, {1, ""}: 1} {
		bus := NewBus()
		bus.Local.Subscribe(Topic{1, "here"})
		bus.Local.Subscribe(Topic{1, ""})
		bus.Publish(topic, nil)
		if urgent, queued := len(bus.Remote.Urgent), len(bus.Remote.Take()); urgent != wantUrgent || queued != 1 {
			t.Errorf("%v: raised %d times, with %d topics", topic, urgent, queued)
		}
	}
}
