package server_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestNoWebhookHoldsAResultUntilItIsReleased(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	events := `"events": ["approval.created", "approval.voted", "approval.decided", "approval.cancelled"]`
	o.register(inbox.URL+"/general", events)
	o.register(inbox.URL+"/own", events, `"agent": "billing"`)
	o.enact("name: two, effect: review, quorum: 2")

	wantSent := func(eventType string, count int, released bool) {
		t.Helper()
		for range count {
			m := inbox.next()
			same(t, "type", m.at("type"), eventType)
			same(t, eventType+" at "+m.target+" has the result", bytes.Contains(m.body, []byte(plantedCard)), released)
		}
	}
	ask := func(thread string) string {
		t.Helper()
		id := o.post(strings.Replace(request(thread, "{}", callbackTo(inbox.URL+"/general/callback")),
			`"args"`, `"stage": "after", "result": "`+plantedCard+`", "description": "It gave `+plantedCard+`", "args"`, 1))
		wantSent("approval.created", 2, false)
		return id
	}
	vote := func(voter, id, ballot string) {
		t.Helper()
		o.As(auth.Reviewer, voter).Post("/v1/approvals/"+id+"/decisions", ballot).Want(http.StatusOK)
	}

	o.cancel(ask("cancelled"))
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
