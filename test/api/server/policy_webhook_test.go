package server_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
)

const plantedCard = "4111222233334444"

func enact(ws *servertest.Workspace, rule string) {
	ws.T.Helper()
	ws.ApplyPolicy("rules: [{" + rule + "}]")
}

func freezeAll(ws *servertest.Workspace) (thaw func()) {
	ws.T.Helper()
	id := ws.Freeze(`{"everything": true}`).ID()
	return func() { ws.Thaw(id) }
}

func askWithCard(ws *servertest.Workspace, members ...string) (approvalID string) {
	ws.T.Helper()
	return ws.Ask(request(rand.Text(), `{"card_number": "`+plantedCard+`"}`, append(members, `"context": "Card `+plantedCard+`"`)...)).ID()
}

func hidesCard(t *testing.T, what, text string) {
	t.Helper()
	if strings.Contains(text, plantedCard) {
		t.Errorf("%s shows the card: %s", what, text)
	}
}

func TestARulesDecisionReachesTheCallback(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	for effect, decision := range map[string]string{"allow": "approve", "deny": "reject", "review, expires_in: 1s, on_timeout: allow": "approve"} {
		enact(ws, "name: all, effect: "+effect)
		id := askRefund(ws, callbackTo(inbox.URL))
		m := inbox.next()
		expect.Equal(t, "type", m.at("type"), "approval.decided")
		expect.Equal(t, "decider", m.at("data/decided_by"), `["rule:all"]`)
		expect.Equal(t, "decision", m.at("data/resume/i1/decisions/0/type"), decision)
		expect.Equal(t, "deliveries", len(hook.log("approval_id="+id)), 1)
	}
}

func TestNoWebhookSaysWhatWasGranted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	register(ws, inbox.URL+"/general", onlyDecided)
	register(ws, inbox.URL+"/own", onlyDecided, `"agent": "billing"`)
	ws.Reviewer.Post("/v1/approvals/"+askRefund(ws)+"/decisions", `{"reply": "yes", "grant": {}}`).Want(http.StatusOK)
	for range 2 {
		m := inbox.next()
		expect.Equal(t, "decider", m.at("data/decided_by"), `["dana"]`)
		expect.Equal(t, "grants", m.at("data/grants"), "")
	}
}

func TestAVoteIsAWebhookButNoCallback(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, `"events": ["approval.voted"]`)
	enact(ws, "name: two, effect: review, quorum: 2")
	id := askRefund(ws, callbackTo(inbox.URL+"/callback"))
	ws.Reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}], "version": 1}`).Want(http.StatusOK)
	expect.Equal(t, "voter", inbox.next().at("data/reviews/0/votes/0/by"), "dana")
	expect.Equal(t, "deliveries", column(hook.log(""), "callback"), "false")
}

func TestOnlyTheAgentsOwnEndpointsGetMaskedValues(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.As(auth.Agent, "shipping")
	inbox := newReceiver(t, http.StatusOK)
	register(ws, inbox.URL+"/general", onlyDecided)
	register(ws, inbox.URL+"/own", onlyDecided, `"agent": "billing"`)
	others := register(ws, inbox.URL+"/other", onlyDecided, `"agent": "shipping"`)
	enact(ws, "name: cards, effect: review, redact: [/card_number]")
	ws.Approve(askWithCard(ws, callbackTo(inbox.URL+"/general/callback")))

	for range 3 {
		m := inbox.next()
		intact := m.target != "/general"
		expect.Equal(t, m.target+" has the card", bytes.Contains(m.body, []byte(plantedCard)), intact)
		expect.Equal(t, m.target+" has the resume", m.at("data/resume") != "", intact)
		expect.Equal(t, m.target+" has the digest", m.at("data/digest") != "", intact)
	}
	expect.Equal(t, "another agent's deliveries", len(others.log("")), 0)
}

func TestNoLogHoldsAMaskedValue(t *testing.T) {
	var log transcript.Buffer
	ws := servertest.IsolatedWorkspace(t, func(config *server.Config) {
		config.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCallbacks)
	enact(ws, "name: cards, when: 'args[args.card_number]', effect: review, redact: [/card_number]")
	for name, answer := range map[string]http.HandlerFunc{
		"an echo": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			_, _ = io.WriteString(w, "cannot read "+plantedCard)
		},
		"a redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/moved/"+plantedCard, http.StatusTemporaryRedirect)
		},
		"a hang-up": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		inbox.answerBy(answer)
		id := askWithCard(ws, callbackTo(inbox.URL+"/cards/"+plantedCard))
		ws.Reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "`+plantedCard+`"}]}`).Want(http.StatusUnprocessableEntity)
		ws.Approve(id)
		hidesCard(t, "the delivery after "+name, string(hook.await(id, "pending", 1)))
	}
	ws.Stop()
	expect.Contains(t, log.String(), "webhook not delivered")
	hidesCard(t, "the log", log.String())
}

func TestAWithheldAnswerIsDeliveredAgainAfterTheThaw(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, `"events": ["approval.created", "approval.cancelled"]`)
	thaw := freezeAll(ws)
	id := askRefund(ws, callbackTo(inbox.URL+"/callback"))
	expect.Equal(t, "type", inbox.next().at("type"), "approval.created")
	ws.Cancel(id).Want(http.StatusOK)

	withheld := map[string]string{}
	for range 2 {
		m := inbox.next()
		expect.Equal(t, "next", m.at("data/next"), "wait")
		expect.Equal(t, "resume", m.at("data/resume"), "")
		withheld[m.target] = m.id()
	}
	thaw()
	for range 2 {
		m := inbox.next()
		expect.Equal(t, "type", m.at("type"), "approval.cancelled")
		expect.Equal(t, "decision", m.at("data/resume/i1/decisions/0/type"), "reject")
		expect.Equal(t, "signed", m.signedWith(hook.secret), true)
		if earlier := withheld[m.target]; earlier == "" || earlier == m.id() {
			t.Errorf("%s got the id %s after %q, so a receiver would drop it", m.target, m.id(), earlier)
		}
		delete(withheld, m.target)
	}
	expect.Equal(t, "deliveries", len(hook.log("")), 5)
}

func TestARetryUnderAFreezeWithholdsAnEarlierApproval(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := register(ws, inbox.URL, onlyCallbacks)
	ws.Approve(askRefund(ws, callbackTo(inbox.URL)))
	expect.Equal(t, "next", inbox.next().at("data/next"), "resume")

	thaw := freezeAll(ws)
	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	expect.Equal(t, "next", inbox.next().at("data/next"), "wait")
	thaw()
	expect.Equal(t, "decision", inbox.next().at("data/resume/i1/decisions/0/type"), "approve")
}
