package postgres

import (
	"context"
	"encoding/binary"
	"math/big"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/budget"
	"github.com/approvald/approvald/internal/platform/duration"
)

// BudgetStore keeps what each budget has spent. A spend is written with its approval: see Creation.
type BudgetStore struct{ *connections }

// Charge is a charge to the budget that is stored under Hash.
type Charge struct {
	budget.Charge
	Hash [32]byte
}

// selectSpent has one row: the budget's latest totals, and its part of them within the window.
const selectSpent = `
	SELECT greatest(now, latest.spent_at + interval '1 microsecond')                 AS next_at,
	       coalesce(latest.total_calls, 0)                                           AS total_calls,
	       coalesce(latest.total_amount, 0)                                          AS total_amount,
	       coalesce(latest.total_calls - oldest.total_calls + oldest.calls, 0)       AS calls,
	       coalesce(latest.total_amount - oldest.total_amount + oldest.amount, 0)    AS amount
	FROM (SELECT clock_timestamp() AS now) clock
	LEFT JOIN LATERAL (
		SELECT * FROM budget_spends
		WHERE workspace_id = @workspace_id AND budget = @budget
		ORDER BY spent_at DESC LIMIT 1
	) latest ON true
	LEFT JOIN LATERAL (
		SELECT * FROM budget_spends
		WHERE workspace_id = @workspace_id AND budget = @budget AND spent_at > now - @within::interval
		ORDER BY spent_at LIMIT 1
	) oldest ON true`

// The lock has a statement of its own, so that the next sees what was committed while it waited.
const lockBudget = `SELECT pg_advisory_xact_lock($1)`

// spendBudget follows an insert that may have found the request there already. Then it spends nothing.
const spendBudget = `
	WITH spent AS MATERIALIZED (` + selectSpent + `
		WHERE EXISTS (SELECT FROM approvals WHERE workspace_id = @workspace_id AND id = @approval_id)
	), written AS (
		INSERT INTO budget_spends (workspace_id, budget, spent_at, calls, amount, total_calls, total_amount)
		SELECT @workspace_id, @budget, next_at, @calls, @amount::text::numeric,
		       total_calls + @calls, total_amount + @amount::text::numeric
		FROM spent
	)
	SELECT roll_back_unless(
		(@max_calls::bigint = 0 OR calls + @calls <= @max_calls)
		AND (@max_amount::text IS NULL OR amount + @amount::text::numeric <= @max_amount::numeric))
	FROM spent`

// queueCharges must follow the insert. Every caller has its charges in one order, so their locks make no cycle.
func queueCharges(batch *statements, a *approval.Approval, charges []Charge) {
	for _, charge := range charges {
		var maxAmount *string
		if charge.Limits.Max != nil {
			maxAmount = new(budget.Decimal(charge.Limits.Max))
		}
		batch.Queue(lockBudget, int64(binary.BigEndian.Uint64(charge.Hash[:]))) //nolint:gosec // Any 64 bits will do.
		batch.Queue(spendBudget, named{
			"workspace_id": a.WorkspaceID,
			"approval_id":  a.ID,
			"budget":       charge.Hash[:],
			"within":       charge.Limits.Within,
			"calls":        charge.Usage.Calls,
			"amount":       budget.Decimal(charge.Usage.Amount),
			"max_calls":    charge.Limits.Calls,
			"max_amount":   maxAmount,
		})
	}
}

// Spent reads what the budgets of these charges have spent within their windows.
func (s BudgetStore) Spent(ctx context.Context, workspaceID int64, charges []Charge) (map[budget.Key]budget.Usage, error) {
	var batch statements
	spent := map[budget.Key]budget.Usage{}
	for _, charge := range charges {
		batch.Queue(`SELECT calls, amount::text FROM (`+selectSpent+`) spent`, named{
			"workspace_id": workspaceID,
			"budget":       charge.Hash[:],
			"within":       charge.Limits.Within,
		}).QueryRow(func(row pgx.Row) error {
			usage := budget.Usage{Amount: new(big.Rat)}
			var amount string
			if err := row.Scan(&usage.Calls, &amount); err != nil {
				return err
			}
			spent[charge.Key] = usage
			return usage.Amount.UnmarshalText([]byte(amount))
		})
	}
	return spent, s.reads.send(ctx, &batch)
}

// Prune deletes a batch of the spends that no window can reach, and reports whether it found any. It goes by
// the longest window, and not a budget's own, which a new policy may lengthen.
func (s BudgetStore) Prune(ctx context.Context) (found bool, err error) {
	return exec(ctx, s.pool, `
		DELETE FROM budget_spends WHERE ctid = ANY (ARRAY (
			SELECT ctid FROM budget_spends WHERE spent_at < now() - $1::interval LIMIT 10000))`,
		duration.MaxDeadline+time.Hour)
}
