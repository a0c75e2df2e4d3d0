package ledger

import (
	"time"
)

// A Budget is one rule's limits, and all the calls with one value of its per.
//
// A spend's exact time is not shown, but it lies between its approval's creation and its close. Each
// check takes the end of that span that favours the service, so neither raises a false alarm.
type Budget struct {
	Rule          string
	Within        time.Duration
	MaxCalls, Max int
	Calls         []*Call
}

// Check adds what the budget violates.
func (b *Budget) Check(found Findings) {
	allowed := b.Allowed()
	for _, call := range b.Calls {
		call.checkKept(found)
		if b.allowed(call) {
			if spends := b.surelyInWindowFrom(call, allowed); !b.admits(spends) {
				found.add(Overspent, "all of these were allowed within %s:%s", b.Within, lines(spends))
			}
		} else if spends := b.perhapsInWindowOf(call, allowed); b.admits(append(spends, call)) {
			found.add(RoomUnused, "%s went to a person, after at most these:%s", call, lines(spends))
		}
	}
}

// Allowed returns the calls that the rule allowed.
func (b *Budget) Allowed() []*Call { return filter(b.Calls, b.allowed) }

// Slid reports whether the budget allowed more in all than one window can hold.
func (b *Budget) Slid() bool { return !b.admits(b.Allowed()) }

func (b *Budget) allowed(call *Call) bool { return call.final().decider() == "rule:"+b.Rule }

func (b *Budget) admits(calls []*Call) bool {
	sum := 0
	for _, call := range calls {
		sum += call.Amount
	}
	return len(calls) <= b.MaxCalls && sum <= b.Max
}

func (b *Budget) surelyInWindowFrom(first *Call, allowed []*Call) []*Call {
	start := first.final().CreatedAt
	end := start.Add(b.Within)
	return filter(allowed, func(call *Call) bool {
		return !call.final().CreatedAt.Before(start) && call.final().ClosedAt.Before(end)
	})
}

// The budget was found wanting at some time between the call's first attempt and its approval's creation.
func (b *Budget) perhapsInWindowOf(refused *Call, allowed []*Call) []*Call {
	start := refused.Sent.Add(-b.Within)
	end := refused.final().CreatedAt
	return filter(allowed, func(call *Call) bool {
		return !call.final().ClosedAt.Before(start) && !call.final().CreatedAt.After(end)
	})
}

func filter(calls []*Call, keep func(*Call) bool) (kept []*Call) {
	for _, call := range calls {
		if keep(call) {
			kept = append(kept, call)
		}
	}
	return kept
}
