//go:build e2e

package chaos

import (
	"maps"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/chaos/ledger"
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

// A budget is charged with no lock, so rivals all find room. A function that comes first in the search path
// hides PostgreSQL's own. Only a budget's lock follows a write, and the others are still taken.
const budgetsAreNotLocked = `
	CREATE FUNCTION public.pg_advisory_xact_lock(key bigint) RETURNS void LANGUAGE sql AS $$
		SELECT pg_catalog.pg_advisory_xact_lock(key) WHERE pg_current_xact_id_if_assigned() IS NULL
	$$;
	ALTER ROLE CURRENT_USER SET search_path = public, pg_catalog`

// One spend in ten counts double, as it would if a retry were charged.
const someSpendsCountTwice = `
	CREATE FUNCTION count_twice() RETURNS trigger LANGUAGE plpgsql AS $$
	BEGIN
		NEW.total_calls := NEW.total_calls + NEW.calls;
		NEW.total_amount := NEW.total_amount + NEW.amount;
		NEW.calls := 2 * NEW.calls;
		NEW.amount := 2 * NEW.amount;
		RETURN NEW;
	END $$;
	CREATE TRIGGER planted_bug BEFORE INSERT ON budget_spends FOR EACH ROW
	WHEN (NEW.total_calls % 10 = 0) EXECUTE FUNCTION count_twice()`

// A use of a grant that has been ended finds no row, and so gives this guard NULL. It lets that pass,
// and a replica that remembers the grant goes on approving.
const endedGrantsAreUsed = `
	CREATE OR REPLACE FUNCTION roll_back_unless(holds boolean) RETURNS void LANGUAGE plpgsql AS $$
	BEGIN
		IF NOT holds THEN
			RAISE 'no room' USING ERRCODE = 'AP001';
		END IF;
	END $$`

func buildWithoutWaiterSweep(r *run) string {
	return harness.BuildWithout(r.ctx, r.t, (*service.Approvals).SweepWaiters)
}

// findBug returns the zero bug for an empty name.
func findBug(t *testing.T, name string) bug {
	bugs := map[string]bug{
		"async-standby":     {causes: history.Lost, asynchronous: true},
		"double-charge":     {causes: ledger.RoomUnused, sql: someSpendsCountTwice},
		"no-budget-lock":    {causes: ledger.Overspent, sql: budgetsAreNotLocked},
		"no-grant-end":      {causes: ledger.UsedAfterEnd, sql: endedGrantsAreUsed},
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
