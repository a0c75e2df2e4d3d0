package approvals

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func escapeEveryByte(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&escaped, "%%%02x", b)
	}
	return escaped.String()
}

func TestIDsMayHoldAnyTextButControlCharacters(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, id := range []string{
		"a/b", "a%2Fb", "a%252Fb", "100%", "a b", "a+b", " ", "?x=1#y", "a;b,c", "user:1@host", "注文-ü-🧾", "u\u0308", "ü", ".", "..",
		"/", "x/interrupts/y", `"\'`, "<&>\u2028", "{id}", "*", "null", strings.Repeat("é", 256),
	} {
		ws.Run(id, func(ws *servertest.Workspace) {
			asked := reach(ws, "decided", with(refund, "/thread_id", quote(id), "/interrupt_id", quote(id)))
			for _, escaped := range []string{url.PathEscape(id), escapeEveryByte(id)} {
				found := ws.Agent.Get("/v1/threads/" + escaped + "/interrupts/" + escaped).Want(200)
				found.WantJSON("id", string(asked.At("id")))
				found.WantEquivalent("resume", "{"+quote(id)+":"+batch(approve)+"}")
			}
			wantListed(ws, ws.Agent, "thread_id="+url.QueryEscape(id), asked)
		})
	}
}

func TestIDsThatCannotExistAreNotFound(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Ask(refund)
	for _, id := range []string{"T1", "%00", "t1%00", "%0A", "%FF", "%ED%A0%BD", "apr_", strings.Repeat("x", 5000)} {
		ws.Agent.Get("/v1/threads/"+id+"/interrupts/i1").WantProblem(404, "not_found")
		ws.Agent.Get("/v1/threads/t1/interrupts/"+id).WantProblem(404, "not_found")
		ws.Agent.Get("/v1/approvals/"+id+"?wait=1").WantProblem(404, "not_found")
		ws.Agent.Post("/v1/approvals/"+id+"/cancel", "").WantProblem(404, "not_found")
	}
}

func TestPeopleNameTheAgentWhereTwoUseTheSameIDs(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const path = "/v1/threads/t1/interrupts/i1"
	billings := ws.Ask(refund)
	ws.Reviewer.Get(path).WantJSON("id", quote(billings.ID()))

	support := ws.As(auth.Agent, "support")
	supports := support.Post("/v1/approvals", refund).Want(201)
	ws.Reviewer.Get(path).WantProblem(409, "ambiguous_agent")
	ws.Reviewer.Get(path+"?agent=billing").WantJSON("id", quote(billings.ID()))
	ws.Reviewer.Get(path+"?agent=SUPPORT").WantJSON("id", quote(supports.ID()))
	ws.Reviewer.Get(path+"?agent=nobody").WantProblem(404, "not_found")
	ws.Agent.Get(path).WantSameAs(billings)
	support.Get(path).WantSameAs(supports)
}
