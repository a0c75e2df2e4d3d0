package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/stats"
)

// statsLocks plus a workspace's id is an advisory lock key. The high bytes spell "aprs".
const statsLocks int64 = 0x61707273_00000000

// One transaction counts this many events, or fewer if their lists of tools are long.
const (
	countBatch     = 5000
	countToolBytes = 256 << 10
)

// OFFSET keeps the planner to one lookup by primary key for each event. The lookups by subject are
// rare, and leave out the workspace so that they cannot walk its whole log instead. An event holds
// the version that was voted on, so the last vote on an earlier one is the edit that made it.
const selectCountable = `
	WITH taken AS (
		SELECT e.seq, e.type, e.occurred_at, e.actor, e.entrance, e.subject, e.details, a.*,
		       sum(pg_column_size(a.tools)) OVER (ORDER BY e.seq ROWS UNBOUNDED PRECEDING) AS tool_bytes
		FROM events e, LATERAL (
			SELECT agent_id, tools, created_at, version, policy_version FROM approvals
			WHERE workspace_id = @workspace_id AND id = e.subject OFFSET 0
		) a
		WHERE e.workspace_id = @workspace_id AND e.seq > @after AND e.seq <= @through AND e.type = ANY (@types)
	)
	SELECT seq, tool_bytes >= @max_tool_bytes, type, occurred_at, actor, entrance, details,
	       (SELECT name FROM principals WHERE workspace_id = @workspace_id AND id = agent_id),
	       tools, created_at,
	       coalesce(CASE WHEN version > 1 THEN (
	           SELECT v.occurred_at FROM events v
	           WHERE v.subject = t.subject AND v.seq < t.seq AND v.type = 'approval.voted'
	             AND substring(v.details FROM '"version":(\d+)')::int < substring(t.details FROM '"version":(\d+)')::int
	           ORDER BY v.seq DESC LIMIT 1
	       ) END, created_at),
	       CASE WHEN policy_version > 0 AND (type NOT IN ('approval.voted', 'approval.decided') OR details LIKE '%"on_timeout":%') THEN (
	           SELECT c.details FROM events c
	           WHERE c.subject = t.subject AND c.type = 'approval.created'
	           ORDER BY c.seq LIMIT 1
	       ) END
	FROM taken t
	WHERE tool_bytes - pg_column_size(tools) < @max_tool_bytes
	ORDER BY seq`

// Counted is where a workspace's tallies stand after one run.
type Counted struct {
	// Seq is the last event in them, and Head the last that is sealed.
	Seq, Head int64
	// Busy means that another run was counting, so this one did nothing.
	Busy bool
}

// Uncounted lists the workspaces whose tallies are behind their logs.
func (s StatsStore) Uncounted(ctx context.Context) ([]int64, error) {
	return queryAll(ctx, s.pool, pgx.RowTo[int64], `
		SELECT workspace_id FROM event_heads h LEFT JOIN stats_cursors c USING (workspace_id) WHERE h.seq > coalesce(c.seq, 0)`)
}

// CountEvents adds a batch of a workspace's sealed events to its tallies, and moves the cursor in
// the same transaction. So each event is counted once, however many replicas try.
func (s StatsStore) CountEvents(ctx context.Context, workspaceID int64) (counted Counted, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch stats.Batch
		// The cursor is read in a statement of its own, which so sees what the lock's last holder wrote.
		var start pgx.Batch
		start.Queue(`SELECT NOT pg_try_advisory_xact_lock($1), set_config('jit', 'off', true)`, statsLocks+workspaceID).
			QueryRow(func(row pgx.Row) error { return row.Scan(&counted.Busy, nil) })
		start.Queue(`
			SELECT coalesce(c.seq, 0), coalesce(h.seq, 0), coalesce(c.last_approvals, '{}')
			FROM (SELECT $1::bigint AS workspace_id) w
			LEFT JOIN event_heads h USING (workspace_id) LEFT JOIN stats_cursors c USING (workspace_id)`, workspaceID).
			QueryRow(func(row pgx.Row) error { return row.Scan(&counted.Seq, &counted.Head, &batch.Pace) })
		if err := tx.SendBatch(ctx, &start).Close(); err != nil || counted.Busy || counted.Seq >= counted.Head {
			return err
		}
		if counted.Seq, err = readCountable(ctx, tx, workspaceID, counted, &batch); err != nil {
			return err
		}
		if err := addToTallies(ctx, tx, workspaceID, &batch); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			INSERT INTO stats_cursors (workspace_id, seq, last_approvals) VALUES ($1, $2, $3)
			ON CONFLICT (workspace_id) DO UPDATE SET seq = excluded.seq, last_approvals = excluded.last_approvals`,
			workspaceID, counted.Seq, batch.Pace.Recent())
		return err
	})
	return counted, err
}

// readCountable returns how far it read. The tables grow from nothing, so the plan is made afresh each time.
func readCountable(ctx context.Context, tx pgx.Tx, workspaceID int64, from Counted, into *stats.Batch) (int64, error) {
	var (
		e                 stats.Event
		seq               int64
		full              bool
		details, creation []byte
	)
	through := min(from.Seq+countBatch, from.Head)
	rows, _ := tx.Query(ctx, selectCountable, planAfresh, named{
		"workspace_id":   workspaceID,
		"after":          from.Seq,
		"through":        through,
		"types":          stats.EventTypes(),
		"max_tool_bytes": countToolBytes,
	})
	_, err := pgx.ForEachRow(rows, []any{
		&seq, &full, &e.Type, &e.At, &e.Actor.Name, &e.Actor.Entrance, &details, &e.Agent, &e.Tools, &e.AskedAt, &e.ShownAt, &creation,
	}, func() error {
		e.Details = stats.Details{}
		e.Creation = stats.Creation{}
		err := json.Unmarshal(details, &e.Details)
		if creation != nil {
			err = errors.Join(err, json.Unmarshal(creation, &e.Creation))
		}
		into.Add(&e)
		return err
	})
	if full {
		through = seq
	}
	return through, err
}

func addToTallies(ctx context.Context, tx pgx.Tx, workspaceID int64, batch *stats.Batch) error {
	var wanted tallyColumns
	for _, key := range batch.Keys() {
		wanted.add(key)
	}
	if len(wanted.days) == 0 {
		return nil
	}
	var key stats.Key
	var encoded []byte
	tallies := map[stats.Key]stats.Tally{}
	rows, _ := tx.Query(ctx, `
		SELECT k.*, d.tally
		FROM unnest(@days::date[], @dimensions::text[], @names::text[]) k (day, dimension, name), LATERAL (
			SELECT tally FROM stats_days
			WHERE (workspace_id, day, dimension, name) = (@workspace_id, k.day, k.dimension, k.name) OFFSET 0
		) d`, planAfresh, named{
		"workspace_id": workspaceID,
		"days":         wanted.days,
		"dimensions":   wanted.dimensions,
		"names":        wanted.names,
	})
	if _, err := pgx.ForEachRow(rows, []any{&key.Day, &key.Dimension, &key.Name, &encoded}, func() error {
		tallies[key] = stats.Tally{}
		return tallies[key].AddEncoded(encoded)
	}); err != nil {
		return err
	}

	batch.AddTo(tallies)
	var changed tallyColumns
	for key, tally := range tallies {
		changed.add(key)
		changed.actions = append(changed.actions, tally.Actions())
		changed.tallies = append(changed.tallies, tally.Encode())
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO stats_days (workspace_id, day, dimension, name, actions, tally)
		SELECT @workspace_id, *
		FROM unnest(@days::date[], @dimensions::text[], @names::text[], @actions::bigint[], @tallies::bytea[])
		ON CONFLICT (workspace_id, day, dimension, name) DO UPDATE SET actions = excluded.actions, tally = excluded.tally`,
		named{
			"workspace_id": workspaceID,
			"days":         changed.days,
			"dimensions":   changed.dimensions,
			"names":        changed.names,
			"actions":      changed.actions,
			"tallies":      changed.tallies,
		})
	return err
}

type tallyColumns struct {
	days              []time.Time
	dimensions, names []string
	actions           []int
	tallies           [][]byte
}

func (c *tallyColumns) add(key stats.Key) {
	c.days = append(c.days, key.Day)
	c.dimensions = append(c.dimensions, string(key.Dimension))
	c.names = append(c.names, key.Name)
}
