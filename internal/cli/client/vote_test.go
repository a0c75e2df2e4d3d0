package client

import (
	"errors"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	approvald "github.com/approvald/approvald/sdk/go"
)

// newGovernedWorkspace applies refundPolicy, and returns the keys of two people in finance. Dana is not in it.
func newGovernedWorkspace(t *testing.T) (ws *cliWorkspace, fay, flo string) {
	t.Helper()
	ws = newCLIWorkspace(t)
	ws.admin(refundPolicy, "policy", "apply", "-").want(0)
	inFinance := func(name string) string {
		return ws.AsPrincipal(auth.Principal{Role: "reviewer", Name: name, Groups: []string{"finance"}}).Key
	}
	return ws, inFinance("fay"), inFinance("flo")
}

func TestVotesPassOverWhatIsNotTheirs(t *testing.T) {
	t.Parallel()
	ws, fay, flo := newGovernedWorkspace(t)
	id := ws.create("1", `{"cents":5000}`, "drop", "refund", "page")
	ws.review("", "decide", id, "approve", "skip", "approve").want(exitFailure, "action 1 is already settled")
	ws.review("", "decide", id, "skip", "reject", "approve").want(exitFailure, "action 2 is not yours")
	ws.review("", "decide", id, "approve", "approve").want(exitFailure, "each of the 3 actions")
	ws.review("", "decide", id, "reject", "approve", "approve").want(0, "Action 2 was skipped", "still pending", "2 votes from finance (rule large)")
	ws.review("", "approve", id).want(exitFailure, "not_eligible")
	ws.as(fay, "", "approve", id).want(0, "Action 2 needs 1 more vote from finance")
	ws.review("", "list").want(0, "2/3 settled, 1/2 votes")
	ws.review("", "show", id).want(0, "never: deny", "large: 2 people from finance must agree", "approve by fay", "none matched")
	ws.as(flo, "", "decide", id, "approve").want(0, "is decided: reject, approve, approve")

	mixed := ws.create("2", `{"cents":5}`, "refund", "page")
	ws.review("", "reject", mixed).want(0, "Action 1 was approved by the rule small", "approvald revoke "+mixed)
}

func TestAnEditIsNeverApprovedUnseen(t *testing.T) {
	t.Parallel()
	ws, fay, flo := newGovernedWorkspace(t)
	edited := func(interruptID string) string {
		id := ws.create(interruptID, `{"cents":5000,"card":"4242424242424242"}`, "refund")
		ws.as(fay, "", "decide", id, `edit={"cents":9000,"card":"[redacted]"}`).want(0, "still pending")
		return id
	}
	id := edited("1")
	const ballot = `[{"type":"approve"}]`
	for _, args := range [][]string{{"approve", id}, {"decide", id, "approve"}, {"decide", id}} {
		ws.as(flo, ballot, args...).want(exitFailure, "edited by fay", "--version")
		ws.as(flo, ballot, append(args, "--version", "1")...).want(exitFailure, "stale_version")
	}
	ws.as(flo, `{"decisions":`+ballot+`,"version":2}`, "decide", id, "--version", "1").want(exitFailure, "--version says 1")
	ws.as(flo, "", "show", id).want(0, "Original arguments", `"cents": 5000`, "Edited by      fay", `"cents": 9000`, "Redacted ")

	for answer, want := range map[string]error{"y\n": nil, "\nn\n": errNothingSent} {
		var screen strings.Builder
		err := newReview(strings.NewReader(answer), &screen, ws.get(id)).confirmEdited(t.Context(), []approvald.DecisionType{approvald.Approve})
		if !errors.Is(err, want) || !strings.Contains(screen.String(), `"cents": 9000`) {
			t.Errorf("%q: got %v after\n%s", answer, err, &screen)
		}
	}
	ws.as(flo, "", "approve", id, "--version", "2").want(0, "is decided: edit")
	ws.as(flo, "", "reject", edited("2")).want(0, "is decided: reject")
}

func TestInteractiveReviewUnderAPolicy(t *testing.T) {
	t.Setenv("VISUAL", `edit() { text=$(sed s/5000/4000/ "$1"); printf %s "$text" >"$1"; }; edit`)
	ws, fay, flo := newGovernedWorkspace(t)
	id := ws.create("1", `{"cents":5000,"card":"4242424242424242"}`, "drop", "refund")
	if _, err := ws.typeInto(ws.get(id), "a", "y"); err == nil || !strings.Contains(err.Error(), "is yours to decide") {
		t.Errorf("outside finance: got %v", err)
	}
	ws.reviewer = ws.connect(fay)
	screen, err := ws.typeInto(ws.get(id), "e", "y")
	if err != nil || !strings.Contains(screen, "Send skip, edit?") || !strings.Contains(screen, "Leave [redacted]") || strings.Contains(screen, "4242424242") {
		t.Fatalf("got %v after\n%s", err, screen)
	}

	ws.reviewer = ws.connect(flo)
	ws.admin("", "freeze", "--everything").want(0)
	if screen, _ := ws.typeInto(ws.get(id), "q"); !strings.Contains(screen, "\n[r]eject or [q]uit?") {
		t.Errorf("under a freeze:\n%s", screen)
	}
	ws.admin("", "thaw", "--everything").want(0)
	_, err = ws.typeInto(ws.get(id), "a", "y")
	ws.check(err)
	claimed, err := ws.agent.Claim(t.Context(), id)
	ws.check(err)
	if got := string(claimed.Decisions[1].EditedAction.Args); got != `{"cents":4000,"card":"4242424242424242"}` {
		t.Errorf("the agent got %s", got)
	}
}

func TestShowGivesEarlierAsks(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	first := ws.create("1", `{}`, "page")
	ws.review(`[{"type":"reject","message":"no\ud800"}]`, "decide", first).want(0)
	ws.review("", "show", ws.create("2", `{}`, "page")).want(0, "Asked before   "+first, "rejected by dana", gutter+"no<U+D800>")
}

func TestAskNamesTheRule(t *testing.T) {
	t.Parallel()
	ws, fay, _ := newGovernedWorkspace(t)
	ws.ask(t.Context(), "refund", "--args", `{"cents":5}`).want(0, "Approved by the rule small")
	ws.ask(t.Context(), "drop").want(exitRejected, "by the rule never", "Ask a DBA.")
	ws.ask(t.Context(), "drop", "--allow", "approve").want(exitCancelled, "by the rule never")
	id, wait := ws.startAsking(t.Context(), "refund")
	ws.as(fay, "", "reject", id).want(0)
	wait().want(exitRejected, "2 votes from finance (rule large)", `"small" failed`)
	ws.ask(t.Context(), "refund").want(exitThrottled, "too_many_repeats", "again in")
}
