package webhook

import (
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	// AttemptTimeout bounds one attempt, from dialling to the end of the response.
	AttemptTimeout = 15 * time.Second
	// KeptAttempts is how many attempts a delivery's log holds.
	KeptAttempts = 50
	// Retention is how long finished deliveries stay in the log.
	Retention = 30 * 24 * time.Hour

	longestRetryAfter = 12 * time.Hour
)

// Status is where a delivery stands.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Pending, Succeeded, Failed} }

// Delivery is one event on its way to one receiver. It is tried until the receiver answers 2xx or the retries run
// out. Its id is the webhook-id of every attempt, by which a receiver knows a repeat.
type Delivery struct {
	WorkspaceID int64
	ID          string
	WebhookID   string
	EventType   string
	OccurredAt  time.Time
	ApprovalID  string
	// Callback sends it to the approval's callback_url and not to the endpoint's own URL.
	Callback bool
	Status   Status
	// Round rises with each replay, and RoundAttempts is the place in the retry schedule.
	Round         int
	RoundAttempts int
	AttemptCount  int
	Attempts      []Attempt
	NextAttemptAt *time.Time
	CreatedAt     time.Time
}

// Filter selects among an endpoint's deliveries. A zero field selects all.
type Filter struct {
	Status     Status
	ApprovalID string
}

// Attempt is one try. Its JSON form is what is stored. It holds nothing that the receiver wrote,
// which could echo the approval's content.
type Attempt struct {
	StartedAt      time.Time `json:"started_at"`
	DurationMS     int64     `json:"duration_ms"`
	ResponseStatus int       `json:"response_status,omitempty"`
	Error          string    `json:"error,omitempty"`
	// RetryAfter is how long the receiver asked to be left alone.
	RetryAfter time.Duration `json:"-"`
}

// Outcome is what an attempt leads to.
type Outcome struct {
	Attempt Attempt
	Status  Status
	// RetryIn is set when Status is Pending.
	RetryIn         time.Duration
	DisableEndpoint bool
	// Withheld means that it arrived without its resume, because of a freeze.
	Withheld bool
}

// OutcomeOf says what follows from the delivery's latest attempt.
func (d Delivery) OutcomeOf(attempt Attempt) Outcome {
	delays := retryDelays()
	switch {
	case attempt.ResponseStatus/100 == 2:
		return Outcome{Attempt: attempt, Status: Succeeded}
	case attempt.ResponseStatus == http.StatusGone:
		return Outcome{Attempt: attempt, Status: Failed, DisableEndpoint: !d.Callback}
	case d.RoundAttempts >= len(delays):
		return Outcome{Attempt: attempt, Status: Failed}
	}
	delay := delays[d.RoundAttempts]
	delay += rand.N(delay/5) - delay/10 // So that a receiver that comes back is not hit by all at once.
	return Outcome{Attempt: attempt, Status: Pending, RetryIn: max(delay, min(attempt.RetryAfter, longestRetryAfter))}
}

// retryDelays start short, since an agent is waiting, and add up to about three days.
func retryDelays() []time.Duration {
	const second, minute, hour = time.Second, time.Minute, time.Hour
	return []time.Duration{
		second, 5 * second, 15 * second, minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 5 * hour, 6 * hour, 6 * hour, 12 * hour, 12 * hour, 12 * hour, 12 * hour,
	}
}
