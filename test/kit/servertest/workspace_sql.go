package servertest

import "github.com/approvald/approvald/test/kit/expect"

// Exec runs SQL, and returns the number of rows that it changed or selected. All of a workspace's
// statements share one session, so a lock is held until the test ends or releases it. The SQL sees
// every workspace on the replica's database.
func (ws *Workspace) Exec(sql string, args ...any) (rows int64) {
	ws.T.Helper()
	return expect.Must(ws.conn().Exec(ws.T.Context(), sql, args...))(ws.T).RowsAffected()
}

// Query is Exec for SQL that selects one value.
func Query[T any](ws *Workspace, sql string, args ...any) T {
	ws.T.Helper()
	var result T
	if err := ws.conn().QueryRow(ws.T.Context(), sql, args...).Scan(&result); err != nil {
		ws.T.Fatal(err)
	}
	return result
}

// PassDeadline moves an approval's deadline to now. Noticing it is left to the server.
func (ws *Workspace) PassDeadline(id string) {
	ws.T.Helper()
	ws.Exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE id = $1`, id)
}

// PassValidity moves the end of a decision's validity, if it has one, to now. Noticing it is left
// to the server.
func (ws *Workspace) PassValidity(id string) {
	ws.T.Helper()
	ws.Exec(`UPDATE approvals SET stale_at = clock_timestamp() WHERE id = $1 AND stale_at IS NOT NULL`, id)
}

// AwaitSealed waits until every change so far has its event in the audit log, and its webhook
// deliveries queued. After it, a delivery that is missing will never be made.
func (ws *Workspace) AwaitSealed() {
	ws.T.Helper()
	Eventually(ws.T, "the events to be sealed", func() bool {
		return ws.Exec(`SELECT FROM event_outbox WHERE workspace_id = $1`, ws.ID) == 0
	})
}
