package webhook

import (
	"net/http"
	"testing"
	"time"
)

func TestRetriesStartQuicklyAndLastAboutThreeDays(t *testing.T) {
	t.Parallel()
	start := []time.Duration{time.Second, 5 * time.Second, 15 * time.Second, time.Minute}
	firstDelays := map[time.Duration]bool{}
	for range 100 {
		var total time.Duration
		var delivery Delivery
		for ; ; delivery.RoundAttempts++ {
			outcome := delivery.OutcomeOf(Attempt{ResponseStatus: http.StatusInternalServerError})
			if outcome.Status == Failed && outcome.RetryIn == 0 && !outcome.DisableEndpoint {
				break
			}
			if outcome.Status != Pending || outcome.RetryIn <= 0 || delivery.RoundAttempts >= KeptAttempts {
				t.Fatalf("after %d attempts: %+v", delivery.RoundAttempts, outcome)
			}
			if n := delivery.RoundAttempts; n < len(start) && (outcome.RetryIn-start[n]).Abs() > start[n]/5 {
				t.Fatalf("retry %d is in %v, want about %v", n+1, outcome.RetryIn, start[n])
			}
			if total == 0 {
				firstDelays[outcome.RetryIn] = true
			}
			total += outcome.RetryIn
		}
		if (total - 72*time.Hour).Abs() > 12*time.Hour {
			t.Fatalf("gave up after %v", total)
		}
	}
	if len(firstDelays) == 1 {
		t.Error("the delays have no jitter")
	}
}

func TestEachResponseStatusHasItsOutcome(t *testing.T) {
	t.Parallel()
	for status := range 1000 {
		want := Pending
		if status >= 200 && status <= 299 {
			want = Succeeded
		} else if status == http.StatusGone {
			want = Failed
		}
		for _, callback := range []bool{false, true} {
			got := Delivery{Callback: callback}.OutcomeOf(Attempt{ResponseStatus: status, RetryAfter: time.Minute})
			if got.Status != want || got.DisableEndpoint != (want == Failed && !callback) || (got.RetryIn > 0) != (want == Pending) {
				t.Errorf("%d, callback %v: got %+v, want %s", status, callback, got, want)
			}
		}
	}
}

func TestRetryAfterOnlyLengthensADelayAndWithinReason(t *testing.T) {
	t.Parallel()
	const aboutAMinute = 3 // The place in the schedule.
	for header, want := range map[string]time.Duration{
		"": time.Minute, "0": time.Minute, "5": time.Minute, "-600": time.Minute, "soon": time.Minute,
		"600": 10 * time.Minute, "99999999": 12 * time.Hour, "99999999999999999999999": 12 * time.Hour,
		time.Now().Add(5 * time.Hour).UTC().Format(http.TimeFormat): 5 * time.Hour,
		"Sun, 06 Nov 1994 08:49:37 GMT":                             time.Minute,
		"Fri, 31 Dec 9999 23:59:59 GMT":                             12 * time.Hour,
	} {
		attempt := Attempt{ResponseStatus: http.StatusTooManyRequests, RetryAfter: retryAfter(header)}
		if got := (Delivery{RoundAttempts: aboutAMinute}).OutcomeOf(attempt).RetryIn; (got - want).Abs() > want/5 {
			t.Errorf("Retry-After %q: got %v, want about %v", header, got, want)
		}
	}
}
