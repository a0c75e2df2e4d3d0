package postgres

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

var errNeverCancels = errors.New("this connection sends no cancel requests")

// abandonWithoutCancelling keeps pgx from cancelling a call that has run out of time. A cancel ends
// a commit's wait for a synchronous standby and makes it visible, so a retry would be acknowledged
// and then lost in a failover.
func abandonWithoutCancelling(_ context.Context, config *pgx.ConnConfig) error {
	var connected atomic.Bool
	dial := config.DialFunc
	setUp := config.AfterConnect
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		// pgx has no setting for this, but only a cancel request dials again.
		if connected.Load() {
			return nil, errNeverCancels
		}
		return dial(ctx, network, address)
	}
	config.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		connected.Store(true)
		if setUp == nil {
			return nil
		}
		return setUp(ctx, conn)
	}
	return nil
}
