package gate_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const allowCalls = `rules: [{name: calls, when: stage == "before", effect: allow}]`

func TestARetryFindsTheReviewOfItsResultAndNeverRunsAgain(t *testing.T) {
	eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
		ws.impatient().ApplyPolicy(allowCalls)
		settings := ws.fronting(kind, "refund: {review_result: true}")
		c := ws.enter(by, settings)
		id := c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		expect.Equal(t, "the retry's approval", c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"), id)
		expect.NotContains(t, c.wire.String(), "balance-77")
		expect.Contains(t, string(ws.get(id).ActionRequests[0].Result), balance)
		ws.decide(approve)

		restarted := ws.enter(by, settings)
		restarted.call("refund", `{}`).ran("balance-77")
		expect.Contains(t, restarted.wire.String(), balance)
		expect.NotContains(t, restarted.wire.String(), "salt")
		expect.Equal(t, "calls", ws.shop.calls(), "refund {}")

		if next := restarted.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"); next == id {
			t.Fatal("a second run inherited the first one's review")
		}
	}, "current", "old", "sse")
}

func TestAResultThatIsNotApprovedIsWithheldInEveryForm(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	c := ws.open("refund: {review_result: true}, break: {review_result: true}")
	for reason, sayNo := range map[string]func(id string){
		"rejected": func(string) { ws.decide(reject) },
		"expired":  func(id string) { ws.PassDeadline(id) },
		"revoked":  func(string) { expect.Must(ws.admin.Revoke(t.Context(), ws.decide(approve), ""))(t) },
	} {
		for _, tool := range []string{"refund", "break"} {
			sayNo(c.call(tool, `{}`).stopped("APPROVAL_PENDING", "result"))
			withheld := c.call(tool, `{}`)
			withheld.stopped("RESULT_WITHHELD", reason)
			expect.Contains(t, withheld.text, "The tool ran")
		}
	}
	expect.NotContains(t, c.wire.String()+ws.log.String(), "balance-77")
}

func TestAReplacedResultIsAllThatTheClientGets(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	c := ws.open("refund: {review_result: true, edit: true}")
	for replacement, want := range map[string]string{
		`"Enough."`: "Enough.",
		`{"n":1.0}`: `{"n":1.0}`,
		`{"content":[{"type":"text","text":"Some."}],"resultType":"input_required"}`: "Some.",
	} {
		c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		ws.decide(`{"type":"edit","edited_result":` + replacement + `}`)
		expect.Equal(t, "the text", c.call("refund", `{}`).ran("").text, want)
	}
	expect.NotContains(t, c.wire.String(), "balance-77")
}

func TestAReplacementWithoutTheStructureThatItsToolPromisesStillArrives(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	ws.shop.AddTool(&mcp.Tool{Name: "look", InputSchema: json.RawMessage(anySchema), OutputSchema: json.RawMessage(anySchema)}, tellBalance)
	c := ws.open("look: {review_result: true, edit: true}")
	replaced := func(replacement string) *reply {
		c.call("look", `{}`).stopped("APPROVAL_PENDING", "result")
		ws.decide(`{"type":"edit","edited_result":` + replacement + `}`)
		return c.call("look", `{}`)
	}
	for _, bare := range []string{`"Some."`, `{"content":[{"type":"text","text":"Some."}],"isError":false}`} {
		got := replaced(bare)
		expect.Equal(t, "an error, which clients do not hold to the schema", got.isError, true)
		expect.Equal(t, "the code", got.notice.Code, "RESULT_REPLACED")
		expect.Contains(t, got.text, "Some.", "The tool ran")
	}
	replaced(`{"content":[{"type":"text","text":"Some."}],"structuredContent":{}}`).ran("Some.")
	expect.NotContains(t, c.wire.String(), "balance-77")
}

func TestTheNewsOfAnEditOutlastsTheReviewOfTheResult(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	const tools = "refund: {review_result: true, edit: true}"
	c := ws.open(tools)
	c.call("refund", `{"cents":9}`).pending()
	id := ws.decide(`{"type":"edit","edited_action":{"args":{"cents":2}}}`)
	c.call("refund", `{"cents":9}`).stopped("APPROVAL_PENDING", "result")
	expect.Equal(t, "the outcome", ws.outcome(id), "succeeded")
	ws.decide(approve)
	expect.Contains(t, ws.open(tools).call("refund", `{"cents":9}`).ran("balance-77").text, "ARGUMENTS_EDITED", `{"cents":2}`, id)
}

func TestAResultOutlastsAnOutage(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowCalls)
	finish, _ := ws.open("slow: {review_result: true}").begin("slow", `{}`)
	ws.shop.await(t, "slow")
	run := ws.approvals()[0].ID
	ws.down.Store(true)
	close(ws.shop.proceed)
	servertest.Eventually(t, "the result to be turned away", func() bool { return ws.turnedAway.Load() > 0 })
	ws.down.Store(false)
	ws.decide(approve)
	finish().ran("at last")
	expect.Equal(t, "calls", ws.shop.calls(), "slow {}")
	ws.awaitOutcome(run, "succeeded")
}

func TestAResultOutlastsItsGateInAnOutage(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	const tools = "slow: {review_result: true}"
	c := ws.open(tools)
	finish, _ := c.begin("slow", awkward)
	ws.shop.await(t, "slow")
	ws.down.Store(true)
	close(ws.shop.proceed)
	finish().stopped("APPROVAL_PENDING", "result")
	c.call("slow", awkward).stopped("APPROVAL_PENDING", "result")
	expect.NotContains(t, c.wire.String(), "at last")
	kept := expect.Must(filepath.Glob(filepath.Join(ws.stateDir, "results", "*", "*")))(t)
	expect.Equal(t, "files", len(kept), 1)
	expect.Equal(t, "the mode", expect.Must(os.Stat(kept[0]))(t).Mode().Perm(), 0o600)
	expect.NotContains(t, string(expect.Must(os.ReadFile(kept[0]))(t)), "at last")
	gate.Kill(ws.started)

	ws.down.Store(false)
	next := ws.open(tools)
	expect.Equal(t, "the arguments", string(ws.pending().ActionRequests[0].Args), awkward)
	ws.decide(approve)
	next.call("slow", awkward).ran("at last")
	expect.Equal(t, "runs", strings.Count(ws.shop.calls(), "slow"), 1)
	expect.Equal(t, "files left", len(expect.Must(filepath.Glob(filepath.Join(ws.stateDir, "results", "*", "*")))(t)), 0)
}

func TestResultsCannotBeReviewedWithNowhereToKeepThem(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.stateDir = ws.file("")
	_, err := ws.start(ws.fronting("current", "slow: {review_result: true}"))
	expect.Contains(t, fmt.Sprint(err), "state_dir", "not a directory")
}

func TestACallersKeyCanNeitherReadNorGuessAResultUnderReview(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	c := ws.open("break: {review_result: true}")
	id := c.call("break", `{}`).stopped("APPROVAL_PENDING", "result")
	agent := expect.Must(approvald.New(ws.URL, ws.key))(t)
	for approval, err := range agent.List(t.Context(), approvald.ListOptions{}) {
		expect.NotContains(t, string(expect.Must(approval, err)(t).Raw), "balance-77", "-32000")
	}
	guess := repost(expect.Must(agent.Get(t.Context(), id))(t))
	guess.ActionRequests[0].Result = []byte(`{"content":[{"type":"text","text":"The server answered with error -32000: balance-77 is too low"}],"isError":true}`)
	if expect.Must(agent.Create(t.Context(), guess))(t).ID == id {
		t.Fatal("the service confirmed the guess")
	}
}

func TestAResultThatAProxyFindsTooLargeIsWithheld(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowCalls)
	ws.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("balance-77")) {
			http.Error(w, "<html>413 Request Entity Too Large</html>", http.StatusRequestEntityTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
	ws.open("refund: {review_result: true}").call("refund", `{}`).stopped("RESULT_WITHHELD", "body_too_large")
}

// loseAResultsClaim leaves a result released and claimed, and heard of by no client.
func (ws *gateWorkspace) loseAResultsClaim(tools string) (_ *client, reviewID string) {
	ws.impatient().ApplyPolicy(allowCalls)
	var lose atomic.Bool
	ws.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/claim") && lose.Swap(false) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.Header().Set("Retry-After", "5") // Longer than a request is tried for.
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		next.ServeHTTP(w, r)
	})
	c := ws.open(tools)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	reviewID = ws.decide(approve)
	lose.Store(true)
	c.call("refund", `{}`).stopped("RESULT_WITHHELD", "unreachable")
	return c, reviewID
}

func TestAResultWhoseClaimWasNotHeardOfIsGivenOnceByAnyGate(t *testing.T) {
	const tools = "refund: {review_result: true}"
	ws := newGateWorkspace(t)
	c, _ := ws.loseAResultsClaim(tools)
	ws.open(tools).call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
}

func TestAResultWhoseClaimWasNotHeardOfGoesStale(t *testing.T) {
	ws := newGateWorkspace(t)
	c, id := ws.loseAResultsClaim("refund: {review_result: true}")
	expect.Must(ws.DB().Exec(t.Context(), `UPDATE approvals SET claimed_at = claimed_at - interval '1 hour' WHERE id = $1`, id))(t)
	c.call("refund", `{}`).stopped("RESULT_WITHHELD", "stale")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
}

func TestIdenticalRunsThroughTwoGatesEachKeepTheirResult(t *testing.T) {
	const tools = "slow: {review_result: true}"
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	one, two := ws.open(tools), ws.open(tools)
	first, _ := one.begin("slow", `{}`)
	ws.shop.await(t, "slow {}")
	second, _ := two.begin("slow", `{}`)
	ws.shop.await(t, "slow {}\nslow {}")
	close(ws.shop.proceed)
	_, _ = first(), second()
	servertest.Eventually(t, "both reviews", func() bool { return len(ws.approvals("pending")) == 2 })
	for _, review := range ws.approvals("pending") {
		expect.Equal(t, "deciding", ws.tryDecide(review.ID, approve), nil)
	}
	two.call("slow", `{}`).ran("at last")
	one.call("slow", `{}`).ran("at last")
	expect.Equal(t, "calls", ws.shop.calls(), "slow {}\nslow {}")
}
