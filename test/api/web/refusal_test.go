package web_test

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestRefusalsPushNothingOffTheTimeline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := ws.AskFor("refund", `{}`)
	const approve = `{"decisions": [{"type": "approve"}]}`
	for range 3 {
		ws.Agent.Post("/v1/approvals/"+id+"/decisions", approve).Want(http.StatusForbidden)
	}
	if _, err := ws.DB().Exec(t.Context(), `
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT workspace_id, 'approval.decision_refused', now(), 'bot-' || n, 'api', id, '{"code":"forbidden"}'
		FROM approvals, generate_series(1, 1100) n WHERE id = $1`, id); err != nil {
		t.Fatal(err)
	}
	ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "sam"}).Post("/v1/approvals/"+id+"/decisions", approve).Want(http.StatusOK)

	dana := signInReviewer(ws, "dana")
	dana.withTimeline(func() screen { return dana.get("/approvals/" + id) }).
		want(http.StatusOK, "billing tried to decide, and was refused: forbidden (3 times)", "bot-1100 tried to decide", "sam approved")
}

func TestThawingARestoreIsRefusedWithWhatToDo(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.AskFor("refund", `{}`)
	root := signIn(ws, auth.Principal{Role: auth.Admin, Name: "root"})
	id := ws.AsPrincipal(auth.Principal{Role: auth.Admin, Name: "root"}).Post("/v1/freezes", `{"everything": true}`).Want(http.StatusCreated).ID()
	if _, err := ws.DB().Exec(t.Context(), `UPDATE freezes SET reason = NULL, restore_reason = 'Restored.' WHERE id = $1`, id); err != nil {
		t.Fatal(err)
	}
	root.post("/admin/freezes/"+id+"/thaw").want(http.StatusConflict, "1 pending or unclaimed", "approvald recovery close")
}
