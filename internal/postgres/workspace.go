package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// WorkspaceStore keeps the workspaces. Nearly every other row belongs to one, and is seen only from it.
type WorkspaceStore struct{ *connections }

// Get returns nil if there is no workspace of this name.
func (s WorkspaceStore) Get(ctx context.Context, name string) (*auth.Workspace, error) {
	return queryFirst(ctx, s.pool, pgx.RowToStructByPos[auth.Workspace], `SELECT id, name FROM workspaces WHERE name_key = $1`, ids.Fold(name))
}

// Ensure returns the workspace of this name, and makes it first if it is new.
func (s WorkspaceStore) Ensure(ctx context.Context, name string) (*auth.Workspace, error) {
	_, err := exec(ctx, s.pool, `INSERT INTO workspaces (name, name_key) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, ids.Fold(name))
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, name)
}

// List lists the workspaces by name.
func (s WorkspaceStore) List(ctx context.Context) ([]auth.Workspace, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[auth.Workspace], `SELECT id, name FROM workspaces ORDER BY name_key`)
}

const lockWorkspaceRow = `SELECT FROM workspaces WHERE id = $1 FOR NO KEY UPDATE`

// lockWorkspace makes an admin's rare changes take turns. It holds up no approval, but for a ballot that gives a grant.
func lockWorkspace(ctx context.Context, tx pgx.Tx, workspaceID int64) error {
	_, err := tx.Exec(ctx, lockWorkspaceRow, workspaceID)
	return err
}
