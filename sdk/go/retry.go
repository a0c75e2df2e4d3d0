package approvald

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"time"
)

const (
	firstPause   = 100 * time.Millisecond
	longestPause = 5 * time.Second
	// longestRetryAfter keeps one mistaken header from parking a waiter for hours.
	longestRetryAfter = 5 * time.Minute
)

// ErrUnconfirmed wraps the failure of a call that may have taken effect, and so was not repeated.
var ErrUnconfirmed = errors.New("the call may or may not have taken effect")

// call repeats op until it succeeds, fails for good, or runs out of time.
func (c *Client) call(ctx context.Context, op operation) error {
	var pauses backoff
	var failure error
	var giveUpAt time.Time
	for {
		err := c.attempt(ctx, op)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return interrupted(ctx, failure)
		case op.once && isTransient(err) && !didNothing(err):
			return fmt.Errorf("%w: %w", ErrUnconfirmed, err)
		case failure == nil:
			giveUpAt = time.Now().Add(c.retryWindow)
		}
		failure = err
		pause := pauses.next() + requestedPause(failure)
		if !isTransient(failure) || op.parkedFor == 0 && time.Until(giveUpAt) < pause {
			return failure
		}
		if c.onRetry != nil {
			c.onRetry(failure)
		}
		if !sleep(ctx, pause) {
			return interrupted(ctx, failure)
		}
	}
}

func interrupted(ctx context.Context, lastFailure error) error {
	if lastFailure == nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w; the last failure: %w", ctx.Err(), lastFailure)
}

func isTransient(err error) bool {
	if reply, ok := errors.AsType[*Error](err); ok {
		// Asking again is the very thing that this refusal is about.
		return isTransientStatus(reply.StatusCode) && reply.Code != "too_many_repeats"
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

// didNothing reports an attempt that never reached the service, or was turned away unread.
func didNothing(err error) bool {
	if reply, ok := errors.AsType[*Error](err); ok {
		return reply.NotStarted || reply.StatusCode == http.StatusTooManyRequests || reply.StatusCode == http.StatusRequestTimeout
	}
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

func isTransientStatus(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

func requestedPause(err error) time.Duration {
	if reply, ok := errors.AsType[*Error](err); ok {
		return min(reply.RetryAfter, longestRetryAfter)
	}
	return 0
}

// backoff yields doubling pauses, with jitter so that waiters do not return together after a restart.
type backoff struct {
	ceiling time.Duration
}

func (b *backoff) next() time.Duration {
	b.ceiling = min(max(2*b.ceiling, firstPause), longestPause)
	return b.ceiling/2 + rand.N(b.ceiling/2) //nolint:gosec // Jitter needs no secrecy.
}

// sleep reports whether the pause ended before the context did.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}
