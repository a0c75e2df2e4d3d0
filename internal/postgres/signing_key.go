package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/signing"
)

// SigningKeyStore keeps the keys that sign receipts and checkpoints, which all workspaces share. Their
// seeds are encrypted, and a retired key has none.
type SigningKeyStore struct{ *connections }

// List lists the current key, the next one, and then the retired ones, newest first.
func (s SigningKeyStore) List(ctx context.Context) ([]signing.Stored, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[signing.Stored], `
		SELECT id, state, public_key, seed, created_at FROM signing_keys
		ORDER BY state = 'current' DESC, state = 'next' DESC, created_at DESC`)
}

// Ensure makes the current and the next key if they are missing.
func (s SigningKeyStore) Ensure(ctx context.Context, box *secrets.Box) error {
	return s.withSigningKeys(ctx, func(ctx context.Context, tx pgx.Tx) error { return fillSigningKeys(ctx, tx, box) })
}

// Rotate retires the current key, and has the next one sign.
func (s SigningKeyStore) Rotate(ctx context.Context, box *secrets.Box) error {
	return s.withSigningKeys(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `
			UPDATE signing_keys SET state = 'retired', seed = NULL WHERE state = 'current';
			UPDATE signing_keys SET state = 'current' WHERE state = 'next'`); err != nil {
			return err
		}
		if err := fillSigningKeys(ctx, tx, box); err != nil {
			return err
		}
		var current string
		if err := tx.QueryRow(ctx, `SELECT id FROM signing_keys WHERE state = 'current'`).Scan(&current); err != nil {
			return err
		}
		return recordEverywhere(ctx, tx, signing.EventRotated, current)
	})
}

// Withdraw stops publishing a retired key. It reports false if there is no such one.
func (s SigningKeyStore) Withdraw(ctx context.Context, id string) (found bool, err error) {
	err = s.withSigningKeys(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if found, err = exec(ctx, tx, `DELETE FROM signing_keys WHERE id = $1 AND state = 'retired'`, id); !found {
			return err
		}
		return recordEverywhere(ctx, tx, signing.EventWithdrawn, id)
	})
	return found, err
}

func (s SigningKeyStore) withSigningKeys(ctx context.Context, work func(context.Context, pgx.Tx) error) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, signingKeysLock); err != nil {
			return err
		}
		return work(ctx, tx)
	})
}

func fillSigningKeys(ctx context.Context, tx pgx.Tx, box *secrets.Box) error {
	for _, state := range []signing.State{signing.Current, signing.Next} {
		key := signing.Generate(box)
		if _, err := tx.Exec(ctx, `
			INSERT INTO signing_keys (id, state, public_key, seed)
			VALUES (@id, @state, @public_key, @seed)
			ON CONFLICT DO NOTHING`,
			named{"id": key.ID, "state": state, "public_key": key.Public, "seed": key.EncryptedSeed}); err != nil {
			return err
		}
	}
	return nil
}
