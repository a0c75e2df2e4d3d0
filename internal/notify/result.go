package notify

import (
	"time"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// Result is what came of one attempt. The zero Result is a success.
type Result struct {
	// Ref finds the message again. Only an Updater sets it.
	Ref string
	// Pause is how long the service must now be left alone, by its rate limit or at its own request.
	Pause   time.Duration
	Failure *Failure
	// Idle marks an update that had nothing to send, and so says nothing of the channel's health.
	Idle bool
}

// Failure is why a message did not reach everybody.
type Failure struct {
	// Cause goes into the log and the audit chain, which cannot be erased. So it quotes neither
	// the notice, nor an address, nor the other side's text.
	Cause string
	// Detail may quote the other side. Only admins see it.
	Detail string
	Scope  Scope
	// Deferred are the recipients who were told to try later.
	Deferred []string
}

// Scope says what a failure means for the message and its channel.
type Scope int

// The scopes.
const (
	// OfChannel may mend, so the message is tried again for as long as it is wanted.
	OfChannel Scope = iota
	// OfMessage would happen again to this message, so that is given up.
	OfMessage
	// OfSomeRecipients means that the others have it.
	OfSomeRecipients
	// Throttled is no fault, at first. The message is tried again after the Pause.
	Throttled
)

// Failed is the Result of a failure of the channel.
func Failed(cause string) Result { return Result{Failure: &Failure{Cause: cause}} }

// Delivered reports that somebody has the message.
func (r Result) Delivered() bool { return r.Failure == nil || r.Failure.Scope == OfSomeRecipients }

// Finished reports that the message is not to be tried again.
func (r Result) Finished() bool { return r.Delivered() || r.Failure.Scope == OfMessage }

// Faulty reports a failure that people should know of.
func (r Result) Faulty() bool { return r.Failure != nil && r.Failure.Scope != Throttled }

// StillOwed lists those who are to be offered a finished message again, apart from the rest of their channel.
func (r Result) StillOwed() []string {
	if r.Failure == nil || !r.Finished() {
		return nil
	}
	return r.Failure.Deferred
}

// OnlyFor is the result of an attempt that was only for these deferred recipients. Its failure must
// not rest the channel, or one full mailbox would delay everybody's notices.
func (r Result) OnlyFor(deferred []string) Result {
	if !r.Finished() {
		r.Failure = &Failure{Cause: r.Failure.Cause, Detail: r.Failure.Detail, Scope: OfMessage, Deferred: deferred}
	}
	return r
}

// After returns the result as it counts after so many failures in a row. Throttling that lasts is a failure,
// since nobody is being told.
func (r Result) After(earlierFailures int) Result {
	const patience = 4
	if r.Failure != nil && r.Failure.Scope == Throttled && (earlierFailures >= patience || r.Pause > time.Minute) {
		r.Failure = &Failure{Cause: r.Failure.Cause, Detail: r.Failure.Detail}
	}
	return r
}

// Rest is how long the channel waits after this attempt, given how many in a row had failed before it.
func (r Result) Rest(earlierFailures int) time.Duration {
	// These stay short, since somebody is waiting and a channel makes only one attempt at a time.
	delays := []time.Duration{time.Second, 5 * time.Second, 15 * time.Second, time.Minute}
	const longestPause = time.Hour
	switch pause := min(r.Pause, longestPause); {
	case r.Finished():
		return pause
	case r.Faulty():
		return max(pause, delays[min(earlierFailures, len(delays)-1)])
	default:
		return max(pause, delays[0])
	}
}

// ForAdmin is the cause with its detail, short and fit to be stored.
func (f Failure) ForAdmin() string {
	const maxDetailBytes = 500
	if f.Detail == "" {
		return f.Cause
	}
	return f.Cause + ": " + display.Line(shorten.Head(f.Detail, maxDetailBytes)).String()
}
