package wake

import (
	"runtime"

	"github.com/approvald/approvald/internal/approval"
)

// Bus is where a replica announces what it has committed: to its own waiters through Local, and to those
// of other replicas through Remote, which a background loop sends on with NOTIFY.
type Bus struct {
	Local  *Hub
	Remote *Outbox
	// Unsealed is raised when there are events for the sealer.
	Unsealed Signal
	// Missed is raised when waiters may have something to wake for that no hint told them of.
	Missed Signal
}

// NewBus makes a Bus.
func NewBus() *Bus {
	return &Bus{Local: NewHub(), Remote: NewOutbox(), Unsealed: NewSignal(), Missed: NewSignal()}
}

// Publish wakes a topic's waiters here at once, and those on other replicas shortly.
func (b *Bus) Publish(topic Topic, closed *approval.Approval) {
	// An approval seldom has two waiters, so once one is found here, the hint can wait to share a NOTIFY.
	foundItsWaiter := b.Local.Wake(topic, closed) && topic.ApprovalID != ""
	b.Remote.Add(topic)
	if foundItsWaiter {
		runtime.Gosched() // Its reply goes first, on this core, which is sooner than waking another.
	} else {
		b.Remote.Urgent.Raise()
	}
}
