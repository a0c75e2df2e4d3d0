package front

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
)

const (
	// drainPatience is for the requests of a script, which ends the input and then reads the answers.
	drainPatience = 2 * time.Second
	// farewell is how long the last answers have to leave.
	farewell = 200 * time.Millisecond
)

// Stdio is the one client of a gate that it started.
type Stdio struct {
	// Ended gets nil at the end of the input, or else why that could not be read.
	Ended <-chan error

	session *Session
	out     *stream
	// answering is read-locked by each request in hand.
	answering sync.RWMutex
	written   chan struct{}
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// ServeStdio serves in the background, until Close. A line that is no message goes to stray.
func ServeStdio(in io.Reader, out, stray io.Writer, open Opener) *Stdio {
	wire := protocol.Lines(in, keptOpen{out}, stray)
	ended := make(chan error, 1)
	s := &Stdio{Ended: ended, session: newSession(open), written: make(chan struct{})}
	s.out, _ = s.session.openStream(true)
	go func() {
		for {
			message, err := wire.Read(s.session.life)
			if err != nil {
				if errors.Is(err, io.EOF) {
					err = nil
				}
				ended <- err
				return
			}
			answer := s.session.receive(s.session.life, message, s.out, nil, time.Now())
			if answer != nil && message.(*jsonrpc.Request).Method == "initialize" {
				s.answering.RLock()
				answer() // A script sends its next request without waiting.
				s.answering.RUnlock()
			} else if answer != nil {
				s.answering.RLock()
				go func() {
					defer s.answering.RUnlock()
					answer()
				}()
			}
		}
	}()
	go func() {
		defer close(s.written)
		for range s.out.ready {
			messages, closed := s.out.take()
			for _, message := range messages {
				_ = wire.Write(context.Background(), message) // A client that has left ends the input too.
			}
			if closed {
				_ = wire.Close()
				return
			}
		}
	}()
	return s
}

// Drain gives the requests in hand a short time to be answered, and then gives them up.
func (s *Stdio) Drain() {
	s.awaitAnswers(drainPatience)
	s.session.end()
}

func (s *Stdio) awaitAnswers(limit time.Duration) {
	answered := make(chan struct{})
	go func() {
		s.answering.Lock()
		defer s.answering.Unlock()
		close(answered)
	}()
	awaitAtMost(answered, limit)
}

// Close sends what answers there are, if the client takes them at once.
func (s *Stdio) Close() {
	s.session.close()
	s.awaitAnswers(farewell)
	s.out.close()
	awaitAtMost(s.written, farewell)
}

func awaitAtMost(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
