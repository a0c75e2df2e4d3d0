//go:build e2e

package chaos

import (
	"maps"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/kit/harness"
)

// A bug is a fault that the checker must find. Each is planted from outside, in the database or in
// a build of its own, so the program that is released has no switch for it.
type bug struct {
	causes history.Violation
	// asynchronous lets the primary acknowledge commits that the standby lacks.
	asynchronous bool
	// sql is run on the migrated database.
	sql string
	// build returns the program to run in place of the one under test.
	build func(*run) string
}

// A claim leaves the revision as it was, so a rival that read the approval before it passes the guard.
const claimsKeepTheRevision = `
	CREATE FUNCTION keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
		NEW.revision := OLD.revision;
		RETURN NEW;
	END $$;
	CREATE TRIGGER planted_bug BEFORE UPDATE OF revision ON approvals FOR EACH ROW
	WHEN (NEW.holder_hash IS DISTINCT FROM OLD.holder_hash) EXECUTE FUNCTION keep_revision()`

// A delivery that is still pending after an attempt is given up, so its retry finds nothing to send.
const failedAttemptsAreFinal = `
	CREATE FUNCTION give_up() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
		NEW.status := 'failed';
		NEW.next_attempt_at := NULL;
		RETURN NEW;
	END $$;
	CREATE TRIGGER planted_bug BEFORE UPDATE OF next_attempt_at ON webhook_deliveries FOR EACH ROW
	WHEN (NEW.status = 'pending' AND NEW.attempt_count > OLD.attempt_count) EXECUTE FUNCTION give_up()`

func buildWithoutWaiterSweep(r *run) string {
	return harness.BuildWithout(r.ctx, r.t, (*service.Approvals).SweepWaiters)
}

// findBug returns the zero bug for an empty name.
func findBug(t *testing.T, name string) bug {
	bugs := map[string]bug{
		"async-standby":     {causes: history.Lost, asynchronous: true},
		"no-revision-guard": {causes: history.ClaimedTwice, sql: claimsKeepTheRevision},
		"no-waiter-sweep":   {causes: history.HangingWaiter, build: buildWithoutWaiterSweep},
		"no-webhook-retry":  {causes: history.MissingWebhook, sql: failedAttemptsAreFinal},
	}
	found, known := bugs[name]
	if !known && name != "" {
		t.Fatalf("-plant must be one of %v", slices.Sorted(maps.Keys(bugs)))
	}
	return found
}

func (b bug) plantIn(r *run, deployment *harness.Deployment) *harness.Deployment {
	if b.sql != "" {
		deployment.Run("migrate")
		deployment.AsOwner(b.sql)
	}
	if b.build != nil {
		return deployment.Running(b.build(r))
	}
	return deployment
}
