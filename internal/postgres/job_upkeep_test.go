package postgres

import (
	"context"
	"log/slog"
	"slices"
	"testing"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestUpkeepSchedulesRevivesAndRemovesOurJobs(t *testing.T) {
	r := newQueueRig(t)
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
		r.db.run(`UPDATE river_job SET `+change+` WHERE args->>'delivery_id' = $1`, id)
		want[id] = state
	}
	r.db.run(`INSERT INTO river_queue (name, updated_at) VALUES ($1, now() - interval '2 days')`, endpoint)

	check(t, r.KeepUp(t.Context()))
	for id, state := range want {
		got := r.db.texts(`SELECT coalesce((SELECT state::text FROM river_job WHERE args->>'delivery_id' = $1), 'removed')`, id)
		if got[0] != state {
			t.Errorf("a job is %s, want %s", got[0], state)
		}
	}
	if r.db.run(`SELECT FROM river_queue WHERE name = $1`, endpoint) {
		t.Error("an unused queue was kept")
	}
}

func TestTheIndexOfArgumentsDoesNotKeepEveryDeliveryEverMade(t *testing.T) {
	r := newQueueRig(t)
	const limit = 64 << 10
	staysLarge := func() bool {
		check(t, r.shrinkArgsIndex(t.Context(), limit))
		return r.db.run(`SELECT WHERE pg_relation_size('river_job_args_index') > $1`, limit)
	}
	r.db.run(`INSERT INTO river_job (kind, queue, args) VALUES ('invoice', 'default', '{}')`)
	r.db.run(`
		INSERT INTO river_job (kind, queue, args)
		SELECT $1, $2, jsonb_build_object('delivery_id', md5(n::text)) FROM generate_series(1, 3000) n`, deliveryKind, r.addEndpoint())
	r.db.run(`DELETE FROM river_job WHERE kind = $1`, deliveryKind)
	eventually(t, "vacuum to shorten the table", func() bool {
		r.db.run(`VACUUM river_job`)
		return r.db.run(`SELECT WHERE pg_relation_size('river_job') < $1`, limit)
	})
	if !staysLarge() {
		t.Error("it was rebuilt while another program had a job")
	}

	r.db.run(`DELETE FROM river_job`)
	r.db.run(`BEGIN; SELECT FROM river_job WHERE args @> '{}'`)
	if !staysLarge() {
		t.Error("it was rebuilt while in use")
	}
	r.db.run(`COMMIT`)
	eventually(t, "the index to shrink", func() bool { return !staysLarge() })
}

type invoiceJob struct{}

func (invoiceJob) Kind() string { return "invoice" }

// Release 0.1.0 set itself up beside other programs, and took their River tables for its own.
func TestAnotherProgramsJobsQueuesAndLeadershipAreNeverTouched(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.run(`
		INSERT INTO river_job (kind, queue, state, args, attempt, attempted_at, scheduled_at, finalized_at)
		SELECT kind, queue, state, '{}', 1, long_ago, long_ago, CASE WHEN state IN ('completed', 'cancelled', 'discarded') THEN long_ago END
		FROM (VALUES ('invoice', 'default'), ('invoice', 'channels'), ('webhook_delivery', 'default'), ('channel_notices', 'default')) j (kind, queue),
		     unnest(enum_range(NULL::river_job_state)) state, (SELECT now() - interval '30 days') t (long_ago);
		INSERT INTO river_queue (name, updated_at) VALUES ('default', now() - interval '30 days')`)
	const theirs = `
		SELECT j::text FROM river_job j WHERE args = '{}' UNION ALL SELECT q::text FROM river_queue q WHERE name = 'default' ORDER BY 1`
	before := db.texts(theirs)

	r := newQueueRigOn(t, url)
	endpoint := r.addEndpoint()
	delivery := r.addDelivery(endpoint)
	r.reconcile()
	r.wantAttempt(delivery)
	check(t, r.KeepUp(t.Context()))
	if after := db.texts(theirs); !slices.Equal(after, before) {
		t.Errorf("their rows went from\n%v\nto\n%v", before, after)
	}
	restored := restoreAnew(t, backUp(t, r.store, undisturbed))
	if got := column(t, restored, `SELECT queue FROM river_job`); !slices.Equal(got, []string{endpoint}) {
		t.Errorf("the backup has jobs in the queues %v", got)
	}
	if got := column(t, restored, `SELECT name FROM river_queue ORDER BY name`); !slices.Equal(got, []string{channelQueue, endpoint}) {
		t.Errorf("the backup has the queues %v", got)
	}

	// Ours started first, so it would have won any election.
	worked := make(chan bool, 100)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[invoiceJob]) error {
		worked <- true
		return nil
	}))
	other, err := river.NewClient(riverpgxv5.New(otherProgram(t, url)), &river.Config{
		ID: "other", Workers: workers, Queues: map[string]river.QueueConfig{"billing": {MaxWorkers: 1}}, Logger: slog.New(slog.DiscardHandler),
	})
	check(t, err)
	check(t, other.Start(t.Context()))
	defer func() { check(t, other.Stop(context.Background())) }()
	_, err = other.Insert(t.Context(), invoiceJob{}, &river.InsertOpts{Queue: "billing"})
	check(t, err)
	receive(t, "their job", worked)
	eventually(t, "the other program to lead", func() bool { return db.run(`SELECT FROM river_leader WHERE leader_id = 'other'`) })
	r.wantAttempt(r.addDelivery(endpoint))
}
