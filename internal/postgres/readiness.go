package postgres

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	// A failed write counts against readiness this long. The probe alone may find room where a write did not.
	failureCountsFor = 3 * time.Second
	// Anybody may ask for readiness, so the probe's file is written no more often than this.
	probeDiskEvery = 2 * time.Second
)

// writeHealth is what a replica has lately seen of the database's ability to write.
type writeHealth struct {
	lastFailure   atomic.Pointer[writeFailure]
	lastDiskProbe atomic.Pointer[time.Time]
}

type writeFailure struct {
	at    time.Time
	cause *pgconn.PgError
}

// watch has connections made from config report the errors that mean that no write can succeed.
func (h *writeHealth) watch(config *pgconn.Config) {
	keepOpen := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		if err.Code == readOnly || err.Code == diskFull || err.Code == diskFailed {
			h.lastFailure.Store(&writeFailure{time.Now(), err})
		}
		// A session stays read-only when its database no longer is, or when the address has moved to a new primary.
		return err.Code != readOnly && keepOpen(conn, err)
	}
}

func (h *writeHealth) recentFailure() error {
	failure := h.lastFailure.Load()
	if failure == nil || time.Since(failure.at) > failureCountsFor {
		return nil
	}
	reason := "its disk is full or failing"
	if failure.cause.Code == readOnly {
		reason = "it is read-only, or a standby"
	}
	return &problem.Error{Code: problem.Unavailable, Detail: "the database cannot be written: " + reason, Cause: failure.cause}
}

const findStuckCommit = `
	SELECT true FROM pg_stat_activity
	WHERE datname = current_database() AND application_name = current_setting('application_name')
	  AND wait_event = 'SyncRep' AND query_start < clock_timestamp() - $1::interval
	LIMIT 1`

// WatchStandby has writes refused for as long as commits that we gave up on are waiting for a
// synchronous standby. Each keeps a server connection, so more would leave none for reads.
func (s *Store) WatchStandby(ctx context.Context) error {
	return s.watchStandby(ctx, callTimeout)
}

func (s *Store) watchStandby(ctx context.Context, patience time.Duration) error {
	stuck, err := queryFirst(ctx, s.pool, pgx.RowTo[bool], findStuckCommit, patience)
	if err != nil {
		return err
	}
	s.pool.standbyAway.Store(stuck != nil)
	return s.pool.checkStandby()
}

const failIfReadOnly = `DELETE FROM event_outbox WHERE false`

// The server writes 140 KB of this to a temporary file. A row would not do: on a full disk, one still
// fits where an earlier one was.
const spillToDisk = `
	SELECT set_config('work_mem', '64kB', true), set_config('temp_tablespaces', '', true);
	SELECT count(*) FROM generate_series(1, 10000)`

// Ready checks that the database answers, and that a write would succeed. It changes no row, so it
// has no commit to wait for a disk or a standby.
func (s *Store) Ready(ctx context.Context) error {
	err := s.WatchStandby(ctx)
	if err == nil {
		_, err = exec(ctx, s.pool, failIfReadOnly)
	}
	if err == nil {
		err = s.probeDisk(ctx)
	}
	return cmp.Or(s.health.recentFailure(), err)
}

func (s *Store) probeDisk(ctx context.Context) error {
	if last := s.health.lastDiskProbe.Load(); last != nil && time.Since(*last) < probeDiskEvery {
		return nil
	}
	s.health.lastDiskProbe.Store(new(time.Now()))
	if _, err := exec(ctx, s.pool, spillToDisk); !hasCode(err, tempFilesOff) {
		return err
	}
	return nil
}
