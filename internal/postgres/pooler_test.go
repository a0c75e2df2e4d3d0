//go:build e2e && e2e

package postgres

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// sessionState is what a client could leave behind in each of a pooler's server sessions.
func sessionState(t *testing.T, pooledURL string, direct session) (left []string) {
	t.Helper()
	others := direct.texts(`SELECT pid::text FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	for range others {
		// An open transaction keeps its session, so the next client gets another.
		client := openSession(t, pooledURL)
		client.run(`BEGIN`)
		defer client.run(`ROLLBACK`)
		found, err := queryAll(t.Context(), client, pgx.RowTo[string], `
			SELECT name || ' = ' || setting FROM pg_settings
			WHERE source = 'session' AND name NOT IN ('application_name', 'client_encoding') AND name NOT LIKE 'transaction\_%'
			UNION ALL SELECT 'LISTEN ' || pg_listening_channels()
			UNION ALL SELECT 'lock ' || objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()`, pgx.QueryExecModeExec)
		check(t, err)
		left = append(left, found...)
	}
	return left
}

func TestNothingStaysInAPoolersSessions(t *testing.T) {
	t.Parallel()
	for _, schema := range []string{"public", "own"} {
		t.Run(schema, func(t *testing.T) {
			t.Parallel()
			url := pgtest.EmptyURL(t)
			db := openSession(t, url)
			db.setForDatabase(`default_transaction_isolation = serializable`)
			db.setForDatabase(`synchronous_commit = off`)
			db.run(`CREATE SCHEMA own; CREATE SCHEMA restored`)
			pooled := pgtest.PooledURL(t, url)
			ours := pooled
			if schema != "public" {
				db.run(`CREATE TABLE events (); CREATE TABLE river_job ()`)
				ours = pgtest.InSchema(pooled, schema)
			}
			open := func(url, directURL string) *Store {
				store, err := Open(t.Context(), url, directURL)
				check(t, err)
				t.Cleanup(store.Close)
				if store.CanListen() {
					t.Error("it would LISTEN through the pooler")
				}
				return store
			}

			store := open(ours, "")
			check(t, store.Migrate(t.Context()))
			wantEveryCallToSee(t, store, "read committed on "+schema)
			wantEveryCallToSee(t, open(ours, ours), "read committed on "+schema)
			check(t, store.Ready(t.Context()))
			rig := newQueueRigWith(t, store)
			delivery := rig.addDelivery(rig.addEndpoint())
			rig.reconcile()
			rig.wantAttempt(delivery)
			check(t, rig.KeepUp(t.Context()))
			check(t, rig.Stop(t.Context()))
			_, err := open(pgtest.InSchema(pooled, "restored"), "").Restore(t.Context(), backUp(t, store, undisturbed), func() error { return nil })
			check(t, err)

			if got := db.texts(`SELECT id FROM restored.webhook_deliveries`); !slices.Equal(got, []string{delivery}) {
				t.Errorf("the restore has the deliveries %v", got)
			}
			if left := sessionState(t, pooled, db); len(left) > 0 {
				t.Errorf("the pooler's sessions were left with %v", left)
			}
		})
	}
}
