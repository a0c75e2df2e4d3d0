//go:build e2e

package approvals

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMasksMayNotMakeARequestMuchLargerThanABody(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pins := func(count int) string {
		return with(ownThread(refund), "/action_requests/0/args/pins", "["+strings.Repeat("7,", count)+"7]")
	}
	enact(ws, `name: each, effect: review, redact: ["/pins/*"]`)
	ws.Reviewer.Get(pathOf(ws.Ask(pins(40_000)))).WantJSON("action_requests/0/args/pins/40000", theMask)
	ws.TryAsk(pins(410_000)).WantProblem(413, "body_too_large")
	ws.Ask(pins(300_000))
	last := ws.Ask(refund)
	page := ws.Reviewer.Get("/v1/approvals")
	page.WantJSON("items/2", absent)
	ws.Reviewer.Get("/v1/approvals?cursor="+page.Text("next_cursor")).WantJSON("items/0/id", string(last.At("id")))

	enact(ws, `name: all, effect: review, redact: [/pins]`)
	ws.Reviewer.Get(pathOf(ws.Ask(pins(410_000)))).WantJSON("action_requests/0/args/pins", theMask)
}

func TestAPageOfHugeApprovalsEndsEarlyAndLosesNone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	all := idsOf(askMany(ws, 6, with(refund, "/metadata", quote(strings.Repeat("x", 7<<19))))...)
	pages := 1
	if seen := walkPages(ws, ws.Agent, "", func([]string) { pages++ }); pages == 1 || !slices.Equal(seen, all) {
		t.Errorf("%d pages held %v, want several that hold %v", pages, seen, all)
	}
}

func TestAPageOfLargeRepeatedBatchesEndsEarlyAndLosesNone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	actions := strings.Repeat(`,{"name":"refund_order","args":{}}`, 256)[1:]
	asked := askMany(ws, 10, with(refund, "/action_requests", "["+actions+"]"))
	if first := idsIn(ws.Reviewer.Get("/v1/approvals")); len(first) != 9 {
		t.Errorf("the first page has %d", len(first))
	}
	wantListed(ws, ws.Reviewer, "", asked...)
}

func TestABulkRejectionClosesAThousandAtATime(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	together(17, func(int) *response {
		for range 59 {
			ws.TryAsk(ownThread(refund))
		}
		return nil
	})
	const everything = `{"everything":true}`
	rejectAll(ws, everything).WantJSON("matched", "1003", "rejected", "1000", "has_more", "true")
	rejectAll(ws, everything).WantJSON("matched", "3", "rejected", "3", "has_more", "false")
	wantListed(ws, ws.Reviewer, "status=pending")
}
