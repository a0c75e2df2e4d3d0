//go:build e2e

package chaos

import (
	"maps"
	"slices"
	"testing"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/kit/harness"
)

// A bug is planted from outside, so the program that is shipped has no switch for it.
type bug struct {
	mutation     harness.Mutation
	asynchronous bool
	causes       history.Violation
}

// findBug returns the zero bug for an empty name.
func findBug(t *testing.T, name string) bug {
	bugs := map[string]bug{
		"async-standby": {causes: history.Lost, asynchronous: true},
		"no-revision-guard": {causes: history.ClaimedTwice, mutation: harness.Mutation{
			File: "internal/postgres/approval_change.go", Old: "timed.revision = i.revision AND ",
		}},
		"no-waiter-sweep": {causes: history.HangingWaiter, mutation: harness.Mutation{
			File: "internal/server/background.go", Old: "approvals.SweepWaiters", New: "func(context.Context) error { return nil }",
		}},
		"no-webhook-retry": {causes: history.MissingWebhook, mutation: harness.Mutation{
			File: "internal/postgres/delivery_queue.go", Old: "err == nil && retryIn > 0", New: "err == nil && retryIn < 0",
		}},
	}
	found, known := bugs[name]
	if !known && name != "" {
		t.Fatalf("-plant must be one of %v", slices.Sorted(maps.Keys(bugs)))
	}
	return found
}

func (b bug) plantIn(r *run, deployment *harness.Deployment) *harness.Deployment {
	if b.mutation.File == "" {
		return deployment
	}
	return deployment.Running(b.mutation.Build(r.ctx, r.t))
}
