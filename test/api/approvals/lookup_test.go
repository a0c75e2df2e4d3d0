package approvals

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func escapeEveryByte(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&escaped, "%%%02x", b)
	}
	return escaped.String()
}

func TestIDsMayHoldAnyTextButControlCharacters(t *testing.T) {
	o := newOffice(t)
	for _, id := range []string{
		"a/b", "a%2Fb", "a%252Fb", "100%", "a b", "a+b", " ", "?x=1#y", "a;b,c", "user:1@host", "注文-ü-🧾", "u\u0308", "ü", ".", "..",
		"/", "x/interrupts/y", `"\'`, "<&>\u2028", "{id}", "*", "null", strings.Repeat("é", 256),
	} {
		o.run(id, func(o *office) {
			asked := o.reach("decided", with(refund, "/thread_id", quote(id), "/interrupt_id", quote(id)))
			for _, escaped := range []string{url.PathEscape(id), escapeEveryByte(id)} {
				found := o.agent.Get("/v1/threads/" + escaped + "/interrupts/" + escaped).Want(200)
				o.want(found, "id", string(asked.At("id")))
				o.wantEquivalent(found, "resume", "{"+quote(id)+":"+batch(approve)+"}")
			}
			o.wantListed(o.agent, "thread_id="+url.QueryEscape(id), asked)
		})
	}
}

func TestIDsThatCannotExistAreNotFound(t *testing.T) {
	o := newOffice(t)
	o.ask(refund)
	for _, id := range []string{"T1", "%00", "t1%00", "%0A", "%FF", "%ED%A0%BD", "apr_", strings.Repeat("x", 5000)} {
		o.wantProblem(o.agent.Get("/v1/threads/"+id+"/interrupts/i1"), 404, "not_found")
		o.wantProblem(o.agent.Get("/v1/threads/t1/interrupts/"+id), 404, "not_found")
		o.wantProblem(o.agent.Get("/v1/approvals/"+id+"?wait=1"), 404, "not_found")
		o.wantProblem(o.agent.Post("/v1/approvals/"+id+"/cancel", ""), 404, "not_found")
	}
}

func TestPeopleNameTheAgentWhereTwoUseTheSameIDs(t *testing.T) {
	o := newOffice(t)
	const path = "/v1/threads/t1/interrupts/i1"
	billings := o.ask(refund)
	o.wantSame(o.reviewer.Get(path), billings)

	support := o.as(auth.Agent, "support")
	supports := support.Post("/v1/approvals", refund).Want(201)
	o.wantProblem(o.reviewer.Get(path), 409, "ambiguous_agent")
	o.wantSame(o.reviewer.Get(path+"?agent=billing"), billings)
	o.wantSame(o.reviewer.Get(path+"?agent=SUPPORT"), supports)
	o.wantProblem(o.reviewer.Get(path+"?agent=nobody"), 404, "not_found")
	o.wantSame(o.agent.Get(path), billings)
	o.wantSame(support.Get(path), supports)
}
