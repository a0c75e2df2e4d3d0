package postgres

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/internal/platform/problem"
)

// SQLSTATEs.
const (
	readOnly         = "25006"
	diskFull         = "53100"
	diskFailed       = "58030"
	tempFilesOff     = "53400"
	lockNotAvailable = "55P03"
	// rolledBack is raised by roll_back_unless.
	rolledBack = "AP001"
)

func hasCode(err error, code string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && server.Code == code
}

func violates(err error, constraint string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && server.ConstraintName == constraint
}

// classify marks the failures that trying again may mend. The rest are faults of ours.
func classify(err error) error {
	if hasCode(err, rolledBack) {
		return ErrLostRace
	}
	if err == nil || !transient(err) {
		return err
	}
	return &problem.Error{Code: problem.Unavailable, Detail: "the database is not available; try again shortly", Cause: err}
}

func transient(err error) bool {
	var (
		known   *problem.Error
		connect *pgconn.ConnectError
		server  *pgconn.PgError
		scan    pgx.ScanArgError
		syntax  *json.SyntaxError
	)
	switch {
	case errors.Is(err, ErrLostRace), errors.As(err, &known), errors.As(err, &scan), errors.As(err, &syntax):
		return false
	case errors.As(err, &connect):
		return true
	case errors.As(err, &server):
		// Connection, transaction state, rollback, resources, lock, operator and system errors.
		return strings.Contains("08 25 40 53 55 57 58", server.Code[:2])
	}
	return true // What is left is the network or a timeout.
}

// ErrLostRace means that nothing was written, because what the write was prepared for no longer holds.
// The caller reads again, and decides afresh.
var ErrLostRace = errors.New("the approval changed before this could be written")
