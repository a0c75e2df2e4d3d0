package jobs_test

import (
	"testing"

	"github.com/approvald/approvald/internal/postgres/jobs"
)

func TestUpkeepSchedulesRevivesAndRemovesOurJobs(t *testing.T) {
	r := newRig(t)
	endpoint := r.addEndpoint()
	want := map[string]string{}
	for change, state := range map[string]string{
		`state = 'scheduled', scheduled_at = now() + interval '2 seconds'`:                     "available",
		`state = 'retryable', scheduled_at = now()`:                                            "available",
		`state = 'scheduled', scheduled_at = now() + interval '1 hour'`:                        "scheduled",
		`state = 'completed', finalized_at = now()`:                                            "completed",
		`state = 'completed', finalized_at = now() - interval '1 hour'`:                        "removed",
		`state = 'discarded', finalized_at = now() - interval '1 hour', attempt = 1`:           "available",
		`state = 'discarded', finalized_at = now() - interval '1 day', attempt = max_attempts`: "removed",
	} {
		id := r.addDelivery(endpoint)
		r.run(`UPDATE river_job SET `+change+` WHERE args->>'delivery_id' = $1`, id)
		want[id] = state
	}
	r.run(`INSERT INTO river_queue (name, updated_at) VALUES ($1, now() - interval '2 days')`, endpoint)

	check(t, r.KeepUp(t.Context()))
	for id, state := range want {
		var got string
		check(t, r.db.QueryRow(t.Context(),
			`SELECT coalesce((SELECT state::text FROM river_job WHERE args->>'delivery_id' = $1), 'removed')`, id).Scan(&got))
		if got != state {
			t.Errorf("a job is %s, want %s", got, state)
		}
	}
	if r.run(`SELECT FROM river_queue WHERE name = $1`, endpoint) {
		t.Error("an unused queue was kept")
	}
}

func TestTheIndexOfArgumentsDoesNotKeepEveryDeliveryEverMade(t *testing.T) {
	r := newRig(t)
	const limit = 64 << 10
	staysLarge := func() bool {
		check(t, r.ShrinkArgsIndex(t.Context(), limit))
		return r.run(`SELECT WHERE pg_relation_size('river_job_args_index') > $1`, limit)
	}
	r.run(`INSERT INTO river_job (kind, queue, args) VALUES ('invoice', 'default', '{}')`)
	r.run(`
		INSERT INTO river_job (kind, queue, args)
		SELECT $1, $2, jsonb_build_object('delivery_id', md5(n::text)) FROM generate_series(1, 3000) n`, jobs.Delivery{}.Kind(), r.addEndpoint())
	r.run(`DELETE FROM river_job WHERE kind = $1`, jobs.Delivery{}.Kind())
	eventually(t, "vacuum to shorten the table", func() bool {
		r.run(`VACUUM river_job`)
		return r.run(`SELECT WHERE pg_relation_size('river_job') < $1`, limit)
	})
	if !staysLarge() {
		t.Error("it was rebuilt while another program had a job")
	}

	r.run(`DELETE FROM river_job`)
	r.run(`BEGIN; SELECT FROM river_job WHERE args @> '{}'`)
	if !staysLarge() {
		t.Error("it was rebuilt while in use")
	}
	r.run(`COMMIT`)
	eventually(t, "the index to shrink", func() bool { return !staysLarge() })
}
