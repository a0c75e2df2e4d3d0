package server_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/postgres"
)

// Replicas are upgraded one at a time, so this release must start and serve on the next one's schema.
func TestANewerSchemaIsServed(t *testing.T) {
	o := newOffice(t)
	o.Stop()
	o.exec(`
		ALTER TABLE approvals ADD COLUMN later text;
		ALTER TABLE events ADD COLUMN later text;
		ALTER TABLE webhook_deliveries ADD COLUMN later text;
		UPDATE approvald_migrations SET version = version + 1`)
	if err := postgres.Migrate(t.Context(), o.DatabaseURL); err != nil {
		t.Fatal(err)
	}

	o = o.on(o.Replica())
	hook := o.register(newReceiver(t, http.StatusOK).URL, onlyDecided)
	id := o.ask()
	o.approve(id)
	hook.await(id, "succeeded", 1)
}
