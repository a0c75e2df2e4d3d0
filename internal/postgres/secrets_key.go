package postgres

import (
	"bytes"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/signing"
)

// MatchesSecretsKey reports whether the database's secrets are under the key with this
// fingerprint. The first key that it is asked about becomes that key.
func (s *Store) MatchesSecretsKey(ctx context.Context, fingerprint []byte) (bool, error) {
	if _, err := exec(ctx, s.pool, `INSERT INTO secrets_key (fingerprint) VALUES ($1) ON CONFLICT DO NOTHING`, fingerprint); err != nil {
		return false, err
	}
	stored, err := queryFirst(ctx, s.pool, pgx.RowTo[[]byte], `SELECT fingerprint FROM secrets_key`)
	return stored != nil && bytes.Equal(*stored, fingerprint), err
}

// ForgetSecretsKey lets the next replica that starts bring a new key. That replica makes new
// signing keys, since the old ones can no longer be read.
func (s *Store) ForgetSecretsKey(ctx context.Context) error {
	return s.SigningKeys.withSigningKeys(ctx, func(ctx context.Context, tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM secrets_key; UPDATE signing_keys SET state = 'retired', seed = NULL`)
		if err != nil {
			return err
		}
		return recordEverywhere(ctx, tx, signing.EventRotated, "")
	})
}
