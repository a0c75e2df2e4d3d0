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
	"github.com/approvald/approvald/test/kit/servertest"
)

const allowCalls = `rules: [{name: calls, when: stage == "before", effect: allow}]`

func TestARetryFindsTheReviewOfItsResultAndNeverRunsAgain(t *testing.T) {
	eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
		o.impatient().policy(allowCalls)
		settings := o.fronting(kind, "refund: {review_result: true}")
		c := o.enter(by, settings)
		id := c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		same(t, "the retry's approval", c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"), id)
		lacks(t, c.wire.String(), "balance-77")
		holds(t, string(o.get(id).ActionRequests[0].Result), balance)
		o.decide(approve)

		restarted := o.enter(by, settings)
		restarted.call("refund", `{}`).ran("balance-77")
		holds(t, restarted.wire.String(), balance)
		lacks(t, restarted.wire.String(), "salt")
		same(t, "calls", o.shop.calls(), "refund {}")

		if next := restarted.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"); next == id {
			t.Fatal("a second run inherited the first one's review")
		}
	}, "current", "old", "sse")
}

func TestAResultThatIsNotApprovedIsWithheldInEveryForm(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	c := o.open("refund: {review_result: true}, break: {review_result: true}")
	for reason, sayNo := range map[string]func(id string){
		"rejected": func(string) { o.decide(reject) },
		"expired":  func(id string) { o.reach("expires_at", id) },
		"revoked":  func(string) { must(o.dana.Revoke(t.Context(), o.decide(approve), ""))(t) },
	} {
		for _, tool := range []string{"refund", "break"} {
			sayNo(c.call(tool, `{}`).stopped("APPROVAL_PENDING", "result"))
			withheld := c.call(tool, `{}`)
			withheld.stopped("RESULT_WITHHELD", reason)
			holds(t, withheld.text, "The tool ran")
		}
	}
	lacks(t, c.wire.String()+o.log.String(), "balance-77")
}

func TestAReplacedResultIsAllThatTheClientGets(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	c := o.open("refund: {review_result: true, edit: true}")
	for replacement, want := range map[string]string{
		`"Enough."`: "Enough.",
		`{"n":1.0}`: `{"n":1.0}`,
		`{"content":[{"type":"text","text":"Some."}],"resultType":"input_required"}`: "Some.",
	} {
		c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		o.decide(`{"type":"edit","edited_result":` + replacement + `}`)
		same(t, "the text", c.call("refund", `{}`).ran("").text, want)
	}
	lacks(t, c.wire.String(), "balance-77")
}

func TestAReplacementWithoutTheStructureThatItsToolPromisesStillArrives(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	o.shop.AddTool(&mcp.Tool{Name: "look", InputSchema: json.RawMessage(anySchema), OutputSchema: json.RawMessage(anySchema)}, tellBalance)
	c := o.open("look: {review_result: true, edit: true}")
	replaced := func(replacement string) *reply {
		c.call("look", `{}`).stopped("APPROVAL_PENDING", "result")
		o.decide(`{"type":"edit","edited_result":` + replacement + `}`)
		return c.call("look", `{}`)
	}
	for _, bare := range []string{`"Some."`, `{"content":[{"type":"text","text":"Some."}],"isError":false}`} {
		got := replaced(bare)
		same(t, "an error, which clients do not hold to the schema", got.isError, true)
		same(t, "the code", got.notice.Code, "RESULT_REPLACED")
		holds(t, got.text, "Some.", "The tool ran")
	}
	replaced(`{"content":[{"type":"text","text":"Some."}],"structuredContent":{}}`).ran("Some.")
	lacks(t, c.wire.String(), "balance-77")
}

func TestTheNewsOfAnEditOutlastsTheReviewOfTheResult(t *testing.T) {
	o := parallelOffice(t).impatient()
	const tools = "refund: {review_result: true, edit: true}"
	c := o.open(tools)
	c.call("refund", `{"cents":9}`).pending()
	id := o.decide(`{"type":"edit","edited_action":{"args":{"cents":2}}}`)
	c.call("refund", `{"cents":9}`).stopped("APPROVAL_PENDING", "result")
	same(t, "the outcome", o.outcome(id), "succeeded")
	o.decide(approve)
	holds(t, o.open(tools).call("refund", `{"cents":9}`).ran("balance-77").text, "ARGUMENTS_EDITED", `{"cents":2}`, id)
}

func TestAResultOutlastsAnOutage(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowCalls)
	finish, _ := o.open("slow: {review_result: true}").begin("slow", `{}`)
	o.shop.await(t, "slow")
	run := o.approvals()[0].ID
	o.down.Store(true)
	close(o.shop.proceed)
	servertest.Eventually(t, "the result to be turned away", func() bool { return o.turnedAway.Load() > 0 })
	o.down.Store(false)
	o.decide(approve)
	finish().ran("at last")
	same(t, "calls", o.shop.calls(), "slow {}")
	o.awaitOutcome(run, "succeeded")
}

func TestAResultOutlastsItsGateInAnOutage(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	const tools = "slow: {review_result: true}"
	c := o.open(tools)
	finish, _ := c.begin("slow", awkward)
	o.shop.await(t, "slow")
	o.down.Store(true)
	close(o.shop.proceed)
	finish().stopped("APPROVAL_PENDING", "result")
	c.call("slow", awkward).stopped("APPROVAL_PENDING", "result")
	lacks(t, c.wire.String(), "at last")
	kept := must(filepath.Glob(filepath.Join(o.stateDir, "results", "*", "*")))(t)
	same(t, "files", len(kept), 1)
	same(t, "the mode", must(os.Stat(kept[0]))(t).Mode().Perm(), 0o600)
	lacks(t, string(must(os.ReadFile(kept[0]))(t)), "at last")
	gate.Kill(o.started)

	o.down.Store(false)
	next := o.open(tools)
	same(t, "the arguments", string(o.pending().ActionRequests[0].Args), awkward)
	o.decide(approve)
	next.call("slow", awkward).ran("at last")
	same(t, "runs", strings.Count(o.shop.calls(), "slow"), 1)
	same(t, "files left", len(must(filepath.Glob(filepath.Join(o.stateDir, "results", "*", "*")))(t)), 0)
}

func TestResultsCannotBeReviewedWithNowhereToKeepThem(t *testing.T) {
	o := parallelOffice(t)
	o.stateDir = o.file("")
	_, err := o.start(o.fronting("current", "slow: {review_result: true}"))
	holds(t, fmt.Sprint(err), "state_dir", "not a directory")
}

func TestACallersKeyCanNeitherReadNorGuessAResultUnderReview(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	c := o.open("break: {review_result: true}")
	id := c.call("break", `{}`).stopped("APPROVAL_PENDING", "result")
	agent := must(approvald.New(o.service.URL, o.key))(t)
	for approval, err := range agent.List(t.Context(), approvald.ListOptions{}) {
		lacks(t, string(must(approval, err)(t).Raw), "balance-77", "-32000")
	}
	guess := repost(must(agent.Get(t.Context(), id))(t))
	guess.ActionRequests[0].Result = []byte(`{"content":[{"type":"text","text":"The server answered with error -32000: balance-77 is too low"}],"isError":true}`)
	if must(agent.Create(t.Context(), guess))(t).ID == id {
		t.Fatal("the service confirmed the guess")
	}
}

func TestAResultThatAProxyFindsTooLargeIsWithheld(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowCalls)
	o.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); bytes.Contains(body, []byte("balance-77")) {
			http.Error(w, "<html>413 Request Entity Too Large</html>", http.StatusRequestEntityTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
	o.open("refund: {review_result: true}").call("refund", `{}`).stopped("RESULT_WITHHELD", "body_too_large")
}

// loseAResultsClaim leaves a result released and claimed, and heard of by no client.
func (o *office) loseAResultsClaim(tools string) (_ *client, reviewID string) {
	o.impatient().policy(allowCalls)
	var lose atomic.Bool
	o.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/claim") && lose.Swap(false) {
			next.ServeHTTP(httptest.NewRecorder(), r)
			w.Header().Set("Retry-After", "5") // Longer than a request is tried for.
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		next.ServeHTTP(w, r)
	})
	c := o.open(tools)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	reviewID = o.decide(approve)
	lose.Store(true)
	c.call("refund", `{}`).stopped("RESULT_WITHHELD", "unreachable")
	return c, reviewID
}

func TestAResultWhoseClaimWasNotHeardOfIsGivenOnceByAnyGate(t *testing.T) {
	const tools = "refund: {review_result: true}"
	o := parallelOffice(t)
	c, _ := o.loseAResultsClaim(tools)
	o.open(tools).call("refund", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund {}")
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
}

func TestAResultWhoseClaimWasNotHeardOfGoesStale(t *testing.T) {
	o := parallelOffice(t)
	c, id := o.loseAResultsClaim("refund: {review_result: true}")
	must(o.service.DB().Exec(t.Context(), `UPDATE approvals SET claimed_at = claimed_at - interval '1 hour' WHERE id = $1`, id))(t)
	c.call("refund", `{}`).stopped("RESULT_WITHHELD", "stale")
	same(t, "calls", o.shop.calls(), "refund {}")
}

func TestIdenticalRunsThroughTwoGatesEachKeepTheirResult(t *testing.T) {
	const tools = "slow: {review_result: true}"
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	one, two := o.open(tools), o.open(tools)
	first, _ := one.begin("slow", `{}`)
	o.shop.await(t, "slow {}")
	second, _ := two.begin("slow", `{}`)
	o.shop.await(t, "slow {}\nslow {}")
	close(o.shop.proceed)
	_, _ = first(), second()
	servertest.Eventually(t, "both reviews", func() bool { return len(o.approvals("pending")) == 2 })
	for _, review := range o.approvals("pending") {
		same(t, "deciding", o.tryDecide(review.ID, approve), nil)
	}
	two.call("slow", `{}`).ran("at last")
	one.call("slow", `{}`).ran("at last")
	same(t, "calls", o.shop.calls(), "slow {}\nslow {}")
}
