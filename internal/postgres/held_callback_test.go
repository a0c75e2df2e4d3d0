package postgres

import "testing"

func TestHeldCallbacksWithLargeRequestsAreTakenAFewAtATime(t *testing.T) {
	t.Parallel()
	w := newWriter(t)
	for _, thread := range []string{"a", "b", "c"} {
		w.stored(thread)
	}
	_, err := exec(t.Context(), w.pool, `
		WITH padded AS (UPDATE approval_requests SET body = body || repeat(' ', $1)::bytea)
		INSERT INTO held_callbacks (workspace_id, approval_id, event_type, occurred_at)
		SELECT workspace_id, id, 'approval.decided', now() FROM approvals`, heldCallbackBytes/2)
	check(t, err)
	for _, left := range []string{"1", "0"} {
		_, err = w.Webhooks.ReleaseCallbacks(t.Context())
		check(t, err)
		w.wantRows(`SELECT count(*)::text FROM held_callbacks`, left)
	}
}
