//go:build e2e

package approvals

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestEachLimitAtAndJustPastItsEdge(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	name := func(bytes int) string { return quote(nameOf(bytes)) }
	for limit, c := range map[string]struct {
		edge    int
		pointer string
		value   func(size int) string
		faultAt string
	}{
		"thread id":     {512, "/thread_id", name, "/thread_id"},
		"interrupt id":  {512, "/interrupt_id", name, "/interrupt_id"},
		"call id":       {16384, "/action_requests/0/tool_call_id", name, "/action_requests/0/tool_call_id"},
		"requested_for": {512, "/requested_for", name, "/requested_for"},
		"label value":   {512, "/labels/a", name, "/labels/a"},
		"label key":     {512, "/labels", func(n int) string { return "{" + name(n) + ":" + name(512) + "}" }, "/labels/" + nameOf(513)},
		"tool name": {512, "", func(n int) string {
			return strings.ReplaceAll(ownThread(refund), `"refund_order"`, name(n))
		}, "/action_requests/0/name"},
		"lifetime": {90 * 24 * 60 * 60, "/expires_in", func(n int) string { return fmt.Sprint(n) }, "/expires_in"},
		"actions":  {256, "/action_requests", func(n int) string { return listOf(n, at(refund, "action_requests/0")) }, "/action_requests"},
		"labels": {32, "/labels", func(n int) string {
			labels := "{}"
			for i := range n {
				labels = with(labels, fmt.Sprint("/key", i), `"value"`)
			}
			return labels
		}, "/labels"},
		// The body, the list, the action and its arguments are the first four levels.
		"nesting": {128, "/action_requests/0/args/a", func(n int) string { return strings.Repeat("[", n-4) + strings.Repeat("]", n-4) }, ""},
	} {
		ws.Run(limit, func(ws *servertest.Workspace) {
			request := func(size int) string { return with(ownThread(refund), c.pointer, c.value(size)) }
			wantNoChange(ws, func() {
				reply := ws.TryAsk(request(c.edge + 1))
				reply.WantFaultAt(c.faultAt)
				reply.WantMention("detail", fmt.Sprint(c.edge))
			})
			asked := ws.Ask(request(c.edge))
			ws.Read(asked.ID()).WantSameAs(asked)
			actions, _ := childrenOf(asked.At("action_requests"))
			ws.Reviewer.Post(pathOf(asked)+"/decisions", `{"decisions":`+listOf(len(actions), approve)+`}`).Want(200)
			ws.Claim(asked.ID(), nameOf(513)).WantFaultAt("/holder")
			ws.Claim(asked.ID(), nameOf(512)).Want(200)
		})
	}
	ws.TryAsk(with(refund, "/expires_in", "0")).WantFaultAt("/expires_in")
}

func TestABodyMayHave4MiB(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	full := refund + strings.Repeat(" ", maxBody-len(refund))
	wantNoChange(ws, func() {
		ws.TryAsk(full+" ").WantProblem(413, "body_too_large")

		// A reader of unknown length makes the request chunked.
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, ws.URL+"/v1/approvals", io.MultiReader(strings.NewReader(full+" ")))
		if err != nil {
			t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+ws.Agent.Key)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = reply.Body.Close(); reply.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("a chunked body got %d", reply.StatusCode)
		}
	})
	ws.Ask(full)
}

// A config that is matched by name is stored and shown once for each of its actions.
func TestASharedSchemaCannotMultiplyPastTheBodyLimit(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := with(refund, "/action_requests", listOf(256, at(refund, "action_requests/0")))
	const description = "/review_configs/0/args_schema/description"
	ws.TryAsk(with(request, description, quote(strings.Repeat("x", 20_000)))).WantFaultAt("/review_configs")
	ws.Ask(with(request, description, quote(strings.Repeat("x", 1000))))
}

func TestAnErrorStaysSmallWhateverTheRequest(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	long := quote(strings.Repeat("x", 200_000))
	for _, request := range []string{
		with(refund, "/dialect", long), "{" + long + ":1}", "{" + long + ":1," + long + ":1}", with(refund, "/action_requests", listOf(256, "{}")),
	} {
		if reply := ws.TryAsk(request); reply.Status < 400 || len(reply.Body) > 10_000 {
			t.Errorf("got %d with %d bytes", reply.Status, len(reply.Body))
		}
	}
}

func TestThePendingLimitStopsOnlyGrowth(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, func(c *server.Config) { c.MaxPending = 2 })
	ws.Ask(refund)
	other := ws.Ask(ownThread(refund))
	wantNoChange(ws, func() {
		refused := ws.TryAsk(ownThread(refund))
		refused.WantProblem(429, "too_many_pending")
		refused.WantHeader("Retry-After", "1")
	})
	ws.TryAsk(refund).Want(200)
	current := ws.Ask(changed(refund))
	ws.As(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)

	// The count may be approximate, so room need not show at once.
	hasRoom := func() bool { return ws.TryAsk(ownThread(refund)).Status == 201 }
	ws.Decide(other.ID(), approve).Want(200)
	servertest.Eventually(t, "room after a decision", hasRoom)
	ws.TryAsk(ownThread(refund)).WantProblem(429, "too_many_pending")
	ws.PassDeadline(current.ID())
	ws.Read(current.ID())
	servertest.Eventually(t, "room after an expiry", hasRoom)
}
