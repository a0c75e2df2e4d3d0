package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// PolicyStore keeps every version of each workspace's policy, as the text that was applied.
type PolicyStore struct{ *connections }

// EventPolicyApplied is the type of the event that a new policy records.
const EventPolicyApplied = "policy.applied"

// StoredPolicy is one version of a workspace's policy. The zero one stands for none.
type StoredPolicy struct {
	Version   int
	Source    string
	AppliedBy string
	AppliedAt time.Time
}

// Get returns one version, or the latest if that is 0. It is zero if there is no such version.
func (s PolicyStore) Get(ctx context.Context, workspaceID int64, version int) (StoredPolicy, error) {
	return readPolicy(ctx, s.pool, workspaceID, version)
}

func readPolicy(ctx context.Context, db querier, workspaceID int64, version int) (StoredPolicy, error) {
	stored, err := queryFirst(ctx, db, pgx.RowToStructByPos[StoredPolicy], `
		SELECT version, source, applied_by, applied_at FROM policies
		WHERE workspace_id = $1 AND $2::bigint IN (0, version) ORDER BY version DESC LIMIT 1`, workspaceID, version)
	if stored == nil {
		return StoredPolicy{}, err
	}
	return *stored, nil
}

// Apply stores the next version, unless the source is the latest's. If ifVersion is not nil,
// that must be the latest. details go into the event. It ends the grants whose rule is not among grantingRules.
func (s PolicyStore) Apply(
	ctx context.Context, caller auth.Caller, source string, ifVersion *int, details map[string]any, grantingRules []string,
) (stored StoredPolicy, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, caller.Workspace.ID); err != nil {
			return err
		}
		if stored, err = readPolicy(ctx, tx, caller.Workspace.ID, 0); err != nil || stored.Source == source {
			return err
		}
		if ifVersion != nil && *ifVersion != stored.Version {
			return problem.New(problem.StaleVersion, "the policy is at version %d, not %d; read it again", stored.Version, *ifVersion)
		}
		stored = StoredPolicy{Version: stored.Version + 1, Source: source, AppliedBy: caller.Name}
		if err := tx.QueryRow(ctx, `
			INSERT INTO policies (workspace_id, version, source, applied_by)
			VALUES (@workspace_id, @version, @source, @applied_by)
			RETURNING applied_at`,
			named{
				"workspace_id": caller.Workspace.ID,
				"version":      stored.Version,
				"source":       source,
				"applied_by":   caller.Name,
			},
		).Scan(&stored.AppliedAt); err != nil {
			return err
		}
		details["version"] = stored.Version
		if err := eventBy(caller, EventPolicyApplied, "policy", details).record(ctx, tx); err != nil {
			return err
		}
		return endGrantsWithoutRule(ctx, tx, caller, grantingRules)
	})
	return stored, err
}
