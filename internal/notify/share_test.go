package notify

import (
	"testing"
	"time"
)

// A Slack channel takes one message a second, while one agent asks 4,000 times in a minute and another once in ten seconds.
func TestAFloodTakesFewMessagesAndDelaysNobody(t *testing.T) {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	shares := []Share{{AgentID: 1, SendBy: start.Add(time.Hour)}, {AgentID: 2, SendBy: start.Add(time.Hour)}}
	var messages, covered [2]int
	for second := range 130 {
		if second < 60 {
			shares[0].Waiting += 4000*(second+1)/60 - 4000*second/60
		}
		if second%10 == 0 {
			shares[1].Waiting++
		}
		var waiting []Share
		for _, share := range shares {
			if share.Waiting > 0 {
				waiting = append(waiting, share)
			}
		}
		now := start.Add(time.Duration(second) * time.Second)
		if next, _ := NextShare(waiting, now); next != nil {
			sent := 1
			if next.Floods() {
				sent = next.Waiting
			}
			shares[next.AgentID-1] = next.After(Result{}, now)
			shares[next.AgentID-1].Waiting -= sent
			messages[next.AgentID-1]++
			covered[next.AgentID-1] += sent
		}
		if second%10 == 1 && shares[1].Waiting > 0 {
			t.Errorf("at %d s the other agent has been waiting for two turns", second)
		}
	}
	if messages != [2]int{2, 13} || covered != [2]int{4000, 13} {
		t.Errorf("%v messages stood for %v notices", messages, covered)
	}
}

func TestAFailedDigestIsNotHeldBack(t *testing.T) {
	now := time.Now()
	flood, _ := NextShare([]Share{{AgentID: 1, Waiting: 100, SendBy: now.Add(time.Hour)}}, now)
	if next, _ := NextShare([]Share{flood.After(Failed("away"), now)}, now); next == nil || !next.Floods() {
		t.Errorf("after a failure the next turn is %+v", next)
	}
	if next, wait := NextShare([]Share{flood.After(Result{}, now)}, now); next != nil || wait != Window {
		t.Errorf("after a digest the next turn is %+v, in %s", next, wait)
	}
}

func TestADigestIsNotHeldBackPastADeadline(t *testing.T) {
	now := time.Now()
	held := Share{AgentID: 1, Waiting: 1, ServedAt: now, WindowEnds: now.Add(Window), Digested: true}
	for sendIn, want := range map[time.Duration]time.Duration{0: minDigestGap, 15 * time.Second: 15 * time.Second, time.Hour: Window} {
		held.SendBy = now.Add(sendIn)
		if next, wait := NextShare([]Share{held}, now); next != nil || wait != want {
			t.Errorf("due in %s, it waits %s", sendIn, wait)
		}
		if next, _ := NextShare([]Share{held}, now.Add(want)); next == nil || next.Floods() != (want < Window) {
			t.Errorf("due in %s, the next turn is %+v", sendIn, next)
		}
	}
}

func TestThrottlingThatLastsIsAFailure(t *testing.T) {
	throttled := func(pause time.Duration) Result { return Result{Pause: pause, Failure: &Failure{Scope: Throttled}} }
	if throttled(time.Minute).After(3).Faulty() || !throttled(0).After(4).Faulty() || !throttled(time.Hour).After(0).Faulty() {
		t.Error("want a failure only at the fifth in a row, or for a long pause")
	}
}

func TestRest(t *testing.T) {
	for _, c := range []struct {
		result   Result
		failures int
		want     time.Duration
	}{
		{Result{}, 9, 0},
		{Result{Pause: time.Second}, 0, time.Second},
		{Failed("away"), 0, time.Second},
		{Failed("away"), 99, time.Minute},
		{Result{Failure: &Failure{Scope: OfMessage}}, 99, 0},
		{Result{Failure: &Failure{Scope: Throttled}}, 99, time.Second},
		{Result{Pause: 30 * time.Second, Failure: &Failure{Scope: Throttled}}, 0, 30 * time.Second},
		{Result{Pause: 999 * time.Hour, Failure: &Failure{Scope: Throttled}}, 0, time.Hour},
	} {
		if got := c.result.Rest(c.failures); got != c.want {
			t.Errorf("%+v rests %s", c, got)
		}
	}
}
