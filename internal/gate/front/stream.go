package front

import (
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxQueuedBytes bounds the notifications that wait for a slow client. Further ones are dropped.
const maxQueuedBytes = 16 << 20

// stream is a queue of messages for one reader, so that no sender waits for a client.
type stream struct {
	// ready is signalled whenever take has something new to return.
	ready chan struct{}

	mu     sync.Mutex
	queue  []jsonrpc.Message
	bytes  int
	closed bool
}

func newStream() *stream { return &stream{ready: make(chan struct{}, 1)} }

// put reports whether the stream is open. A nil stream is not.
func (s *stream) put(message jsonrpc.Message) bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return false
	}
	if request, ok := message.(*jsonrpc.Request); ok && !request.IsCall() {
		if s.bytes > maxQueuedBytes {
			return true
		}
		s.bytes += len(request.Method) + len(request.Params)
	}
	s.queue = append(s.queue, message)
	s.signal()
	return true
}

// take empties the queue. Once it says that the stream is closed, nothing more comes.
func (s *stream) take() (messages []jsonrpc.Message, closed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	messages = s.queue
	s.queue = nil
	s.bytes = 0
	return messages, s.closed
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.signal()
}

func (s *stream) signal() {
	select {
	case s.ready <- struct{}{}:
	default:
	}
}
