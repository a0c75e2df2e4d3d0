package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAskExitCodes(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	for _, c := range []struct {
		answer         []string
		code           int
		stdout, stderr string
	}{
		{[]string{"approve"}, 0, "", "Approved by dana"},
		{[]string{"reject", "-m", "not\ntoday\x1b"}, exitRejected, "", "rejected by dana: not<U+000A>today<U+001B>"},
		{[]string{"decide", `edit={"n":9007199254740993}`}, exitEdited, `{"n":9007199254740993}` + "\n", "edited"},
		{[]string{"decide", "respond=use staging"}, exitResponded, "use staging\n", "answered"},
		{[]string{"cancel", "-m", "freeze"}, exitCancelled, "", "cancelled by dana: freeze"},
	} {
		id, wait := ws.startAsking(t.Context(), "deploy", "--allow", "approve,edit,reject,respond")
		ws.review("", append([]string{c.answer[0], id}, c.answer[1:]...)...).want(0)
		if got := wait().want(c.code, c.stderr); got.stdout != c.stdout {
			t.Errorf("%v: stdout is %q", c.answer, got.stdout)
		}
		if ws.get(id).ClaimedAt == nil {
			t.Errorf("%v: the answer was not claimed", c.answer)
		}
	}
}

func TestAskSendsWhatItWasGiven(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id, wait := ws.startAsking(t.Context(), "Deploy build 412?", "--args", `{"z": 1.0}`, "--arg", "tag=1e3,a=b", "--json",
		"--label", "team=ops", "--description", "d", "--context", "c", "--requested-for", "sam", "--expires-in", "2d")
	got := ws.get(id)
	if action := got.ActionRequests[0]; action.Name != "confirm" || action.Description != "d" ||
		string(action.Args) != `{"z":1.0,"question":"Deploy build 412?","tag":"1e3,a=b"}` ||
		got.Labels["team"] != "ops" || got.Context != "c" || got.RequestedFor != "sam" ||
		got.ExpiresAt.Sub(got.CreatedAt).Round(time.Hour) != 48*time.Hour || join(allowedDecisions(got, 0)) != "approve, reject" {
		t.Errorf("got %s", got.Raw)
	}
	ws.review("", "approve", id).want(0)
	var printed approvald.Approval
	if err := json.Unmarshal([]byte(wait().want(0, "Deploy build 412?").stdout), &printed); err != nil || printed.ID != id {
		t.Errorf("--json printed %s (%v)", printed.Raw, err)
	}
}

func TestAskRefusesBadInput(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	for want, args := range map[string][]string{
		"in quotes":          {"Deploy", "now?"},
		"is empty":           {" "},
		"not valid JSON":     {"deploy", "--args", "{env:prod}"},
		"not an array":       {"deploy", "--args", "[]"},
		"given twice":        {"deploy", "--args", `{"a":1}`, "--arg", "a=2"},
		"key=value":          {"deploy", "--arg", "a"},
		"not UTF-8":          {"deploy", "--arg", "a=caf\xe9"},
		"two values":         {"deploy", "--label", "a=1", "--label", "a=2"},
		`not "yes"`:          {"deploy", "--allow", "yes"},
		"at least one":       {"deploy", "--allow", ""},
		"such as 90s":        {"deploy", "--timeout", "-1s"},
		"/expires_in":        {"deploy", "--expires-in", "91d"},
		"(unauthenticated":   {"deploy", "--key", "wrong"},
		"/valid_for":         {"deploy", "--valid-for", "91d"},
		"command after --":   {"deploy", "--"},
		"cannot be run":      {"deploy", "--", "./no-such-program"},
		"one question":       {"--", "Deploy", "echo"},
		`"command" is given`: {"deploy", "--arg", "command=ls", "--", "true"},
	} {
		ws.ask(t.Context(), args...).want(exitFailure, want)
	}
	ws.review("", "list", "--all").want(0, "No approvals match")
}

func TestAskExpires(t *testing.T) {
	t.Parallel()
	newCLIWorkspace(t).ask(t.Context(), "deploy", "--expires-in", "1").want(exitExpired, "expired")
}

// timeOutWaiting lengthens the timeout until ask gets as far as waiting, since the timeout also
// covers the request's creation, which is slow on a busy machine.
func timeOutWaiting(ask func(timeout string) result) (got result, timeout string) {
	for _, timeout = range []string{"1s", "4s", "16s"} {
		if got = ask(timeout); got.code != exitTimedOut || strings.Contains(got.stderr, "Waiting for") {
			break
		}
	}
	return got, timeout
}

func TestAskCancelsItsOwnRequestOnTimeout(t *testing.T) {
	t.Parallel()
	var ws *cliWorkspace
	got, timeout := timeOutWaiting(func(timeout string) result {
		ws = newCLIWorkspace(t) // A creation that was cut off may still leave a request.
		return ws.ask(t.Context(), "deploy", "--timeout", timeout)
	})
	got.want(exitTimedOut, "Cancelled apr_", "no answer within "+timeout)
	ws.review("", "list").want(0, "No pending")
}

func TestInterruptedAskCancelsOnlyUnderAFreshID(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	interrupt := func(args ...string) *approvald.Approval {
		ctx, cancel := context.WithCancel(t.Context())
		id, wait := ws.startAsking(ctx, args...)
		cancel()
		wait().want(exitInterrupted)
		return ws.get(id)
	}
	if got := interrupt("deploy", "--thread-id", "release").Status; got != approvald.StatusCancelled {
		t.Errorf("a fresh request is %s", got)
	}
	kept := interrupt("deploy", "--interrupt-id", "build-412")
	ws.review("", "approve", kept.ID).want(0)
	ws.ask(t.Context(), "deploy", "--interrupt-id", "build-412").want(0)
	if again := interrupt("deploy", "--interrupt-id", "build-412"); again.ID == kept.ID {
		t.Error("a claimed answer was picked up again")
	}
}

func TestAskIsSupersededByOtherContent(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	_, wait := ws.startAsking(t.Context(), "deploy", "--interrupt-id", "i1", "--thread-id", "t1")
	ws.create("i1", `{}`, "other")
	wait().want(exitCancelled, "superseded")
}

func TestALostClaimIsNeverSuccess(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	rivalFirst := servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if approval, isClaim := strings.CutSuffix(r.URL.Path, "/claim"); isClaim {
			if _, err := ws.agent.Claim(r.Context(), path.Base(approval)); err != nil {
				t.Error(err)
			}
		}
		forward.ServeHTTP(w, r)
	})
	id, wait := ws.startAsking(t.Context(), "deploy", "--url", rivalFirst)
	ws.review("", "approve", id).want(0)
	wait().want(exitClaimLost, "another run")
}

func TestAskInterruptedBeforeTheFirstReplyStillCancels(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ctx, interrupt := context.WithCancel(t.Context())
	cutOff := servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if r.Method == http.MethodPost && r.URL.Path == "/v1/approvals" {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			interrupt()
			return
		}
		forward.ServeHTTP(w, r)
	})
	ws.ask(ctx, "deploy", "--url", cutOff).want(exitInterrupted, "Cancelled apr_")
}
