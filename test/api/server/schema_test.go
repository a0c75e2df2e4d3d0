package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Replicas are upgraded one at a time, so this release must start and serve on the next one's schema.
func TestANewerSchemaIsServed(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ws.Stop()
	ws.Exec(`
		ALTER TABLE approvals ADD COLUMN later text;
		ALTER TABLE events ADD COLUMN later text;
		ALTER TABLE webhook_deliveries ADD COLUMN later text;
		UPDATE approvald_migrations SET version = version + 1`)
	if err := postgres.Migrate(t.Context(), ws.DatabaseURL); err != nil {
		t.Fatal(err)
	}

	ws = ws.On(ws.Replica())
	hook := register(ws, newReceiver(t, http.StatusOK).URL, onlyDecided)
	id := askRefund(ws)
	ws.Approve(id)
	hook.await(id, "succeeded", 1)
}
