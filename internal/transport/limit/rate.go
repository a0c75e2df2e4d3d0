package limit

import (
	"maps"
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/approvald/approvald/internal/platform/problem"
)

// DefaultRate is how many requests a second one principal may make. It is well above ordinary use.
const DefaultRate = 5000

const (
	burstSeconds = 2
	forgetEvery  = 10 * time.Second
)

// RateLimiter bounds how many requests a second each principal makes, with a token bucket for each
// that has called lately.
type RateLimiter struct {
	perSecond int

	mu          sync.Mutex
	buckets     map[principal]*rate.Limiter
	forgottenAt time.Time
}

type principal struct{ workspaceID, id int64 }

// NewRateLimiter makes a RateLimiter. With a rate of 0, it admits everything.
func NewRateLimiter(perSecond int) *RateLimiter {
	return &RateLimiter{perSecond: min(perSecond, math.MaxInt/burstSeconds), buckets: map[principal]*rate.Limiter{}}
}

// Admit counts one request, or refuses it. A refused one costs nothing.
func (l *RateLimiter) Admit(workspaceID, principalID int64) error {
	if l.perSecond == 0 {
		return nil
	}
	wait, admitted := l.take(principal{workspaceID, principalID})
	if admitted {
		return nil
	}
	refusal := problem.New(problem.RateLimited,
		"this principal, with all its keys, is over the limit of %d requests a second; "+
			"slow down, or have the operator raise APPROVALD_RATE_LIMIT (--rate-limit)", l.perSecond)
	refusal.RetryAfter = wait
	return refusal
}

func (l *RateLimiter) take(who principal) (wait time.Duration, admitted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now() // Under the lock, since a bucket that is shown times out of order refills twice.
	l.forgetIdle(now)
	bucket := l.buckets[who]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), burstSeconds*l.perSecond)
		l.buckets[who] = bucket
	}
	if bucket.AllowN(now, 1) {
		return 0, true
	}
	return time.Duration((1 - bucket.TokensAt(now)) / float64(l.perSecond) * float64(time.Second)), false
}

// forgetIdle bounds the memory. It changes no answer, since a full bucket is the same as a new one.
func (l *RateLimiter) forgetIdle(now time.Time) {
	if now.Sub(l.forgottenAt) < forgetEvery {
		return
	}
	l.forgottenAt = now
	maps.DeleteFunc(l.buckets, func(_ principal, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(bucket.Burst()) })
}
