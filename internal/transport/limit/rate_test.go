package limit

import (
	"errors"
	"math"
	"testing"
	"testing/synctest"
	"time"

	"github.com/approvald/approvald/internal/platform/problem"
)

// expectAdmitted makes 100 requests at one instant.
func expectAdmitted(t *testing.T, l *RateLimiter, workspaceID, principalID int64, want int) {
	t.Helper()
	got := 0
	for range 100 {
		if l.Admit(workspaceID, principalID) == nil {
			got++
		}
	}
	if got != want {
		t.Errorf("principal %d/%d had %d requests admitted, want %d", workspaceID, principalID, got, want)
	}
}

func TestEachPrincipalHasABurstAndThenTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewRateLimiter(10)
		expectAdmitted(t, l, 1, 1, 20)
		expectAdmitted(t, l, 1, 2, 20)
		expectAdmitted(t, l, 2, 1, 20)
		refusal, ok := errors.AsType[*problem.Error](l.Admit(1, 1))
		if !ok || refusal.Code != problem.RateLimited || refusal.RetryAfter != 100*time.Millisecond {
			t.Fatalf("got %+v", refusal)
		}
		time.Sleep(refusal.RetryAfter)
		expectAdmitted(t, l, 1, 1, 1)
		time.Sleep(time.Second)
		expectAdmitted(t, l, 1, 1, 10)
		time.Sleep(time.Hour)
		expectAdmitted(t, l, 1, 1, 20)
	})
}

func TestOnlyIdlePrincipalsAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewRateLimiter(10)
		for id := range int64(50) {
			expectAdmitted(t, l, 1, id, 20)
		}
		time.Sleep(forgetEvery - time.Second)
		expectAdmitted(t, l, 1, 7, 20)
		time.Sleep(time.Second)
		expectAdmitted(t, l, 1, 7, 10)
		if len(l.buckets) != 1 {
			t.Errorf("%d buckets are left, want 1", len(l.buckets))
		}
	})
}

func TestNoLimitAndAHugeOneAdmitEverything(t *testing.T) {
	expectAdmitted(t, NewRateLimiter(0), 1, 1, 100)
	expectAdmitted(t, NewRateLimiter(math.MaxInt), 1, 1, 100)
}
