package wake

import "sync"

// Beyond this the database is away, and the other replicas' sweeps will do the waking.
const maxQueued = 20_000

// Outbox gathers the topics that other replicas should hear of, so that one NOTIFY carries many.
type Outbox struct {
	// Urgent is raised when there is something to take that should not wait.
	Urgent Signal

	mu     sync.Mutex
	topics []Topic
}

// NewOutbox makes an empty Outbox.
func NewOutbox() *Outbox { return &Outbox{Urgent: NewSignal()} }

// Add queues a topic.
func (o *Outbox) Add(topic Topic) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.topics) < maxQueued {
		o.topics = append(o.topics, topic)
	}
}

// Take empties the Outbox.
func (o *Outbox) Take() []Topic {
	o.mu.Lock()
	defer o.mu.Unlock()
	topics := o.topics
	o.topics = nil
	return topics
}
