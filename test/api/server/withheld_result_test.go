package server_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestNoWebhookHoldsAResultUntilItIsReleased(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	events := `"events": ["approval.created", "approval.voted", "approval.decided", "approval.cancelled"]`
	register(ws, inbox.URL+"/general", events)
	register(ws, inbox.URL+"/own", events, `"agent": "billing"`)
	enact(ws, "name: two, effect: review, quorum: 2")

	wantSent := func(eventType string, count int, released bool) {
		t.Helper()
		for range count {
			m := inbox.next()
			expect.Equal(t, "type", m.at("type"), eventType)
			expect.Equal(t, eventType+" at "+m.target+" has the result", bytes.Contains(m.body, []byte(plantedCard)), released)
		}
	}
	ask := func(thread string) string {
		t.Helper()
		id := ws.Ask(strings.Replace(request(thread, "{}", callbackTo(inbox.URL+"/general/callback")),
			`"args"`, `"stage": "after", "result": "`+plantedCard+`", "description": "It gave `+plantedCard+`", "args"`, 1)).ID()
		wantSent("approval.created", 2, false)
		return id
	}
	vote := func(voter, id, ballot string) {
		t.Helper()
		ws.As(auth.Reviewer, voter).Post("/v1/approvals/"+id+"/decisions", ballot).Want(http.StatusOK)
	}

	ws.Cancel(ask("cancelled")).Want(http.StatusOK)
	wantSent("approval.cancelled", 3, false)

	rejected := ask("rejected")
	vote("fay", rejected, `{"version": 1, "decisions": [{"type": "edit", "edited_result": "Card `+plantedCard+`"}]}`)
	wantSent("approval.voted", 2, false)
	vote("finn", rejected, `{"decisions": [{"type": "reject"}]}`)
	wantSent("approval.decided", 3, false)

	const approval = `{"version": 1, "decisions": [{"type": "approve"}]}`
	accepted := ask("accepted")
	vote("fay", accepted, approval)
	wantSent("approval.voted", 2, false)
	vote("finn", accepted, approval)
	wantSent("approval.decided", 3, true)
}
