package server_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
)

const plantedCard = "4111222233334444"

func (o *office) enact(rule string) {
	o.t.Helper()
	o.admin.Do(http.MethodPut, "/v1/policy", "rules: [{"+rule+"}]").Want(http.StatusOK)
}

func (o *office) freezeAll() (thaw func()) {
	o.t.Helper()
	id := o.admin.Post("/v1/freezes", `{"everything": true}`).Want(http.StatusCreated).Text("id")
	return func() { o.admin.Do(http.MethodDelete, "/v1/freezes/"+id, "").Want(http.StatusNoContent) }
}

func (o *office) askWithCard(members ...string) (approvalID string) {
	o.t.Helper()
	return o.post(request(rand.Text(), `{"card_number": "`+plantedCard+`"}`, append(members, `"context": "Card `+plantedCard+`"`)...))
}

func hidesCard(t *testing.T, what, text string) {
	t.Helper()
	if strings.Contains(text, plantedCard) {
		t.Errorf("%s shows the card: %s", what, text)
	}
}

func TestARulesDecisionReachesTheCallback(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	for effect, decision := range map[string]string{"allow": "approve", "deny": "reject", "review, expires_in: 1s, on_timeout: allow": "approve"} {
		o.enact("name: all, effect: " + effect)
		id := o.ask(callbackTo(inbox.URL))
		m := inbox.next()
		same(t, "type", m.at("type"), "approval.decided")
		same(t, "decider", m.at("data/decided_by"), `["rule:all"]`)
		same(t, "decision", m.at("data/resume/i1/decisions/0/type"), decision)
		same(t, "deliveries", len(hook.log("approval_id="+id)), 1)
	}
}

func TestAVoteIsAWebhookButNoCallback(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, `"events": ["approval.voted"]`)
	o.enact("name: two, effect: review, quorum: 2")
	id := o.ask(callbackTo(inbox.URL + "/callback"))
	o.reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}], "version": 1}`).Want(http.StatusOK)
	same(t, "voter", inbox.next().at("data/reviews/0/votes/0/by"), "dana")
	same(t, "deliveries", column(hook.log(""), "callback"), "false")
}

func TestOnlyTheAgentsOwnEndpointsGetMaskedValues(t *testing.T) {
	o := newOffice(t)
	o.As(auth.Agent, "shipping")
	inbox := newReceiver(t, http.StatusOK)
	o.register(inbox.URL+"/general", onlyDecided)
	o.register(inbox.URL+"/own", onlyDecided, `"agent": "billing"`)
	others := o.register(inbox.URL+"/other", onlyDecided, `"agent": "shipping"`)
	o.enact("name: cards, effect: review, redact: [/card_number]")
	o.approve(o.askWithCard(callbackTo(inbox.URL + "/general/callback")))

	for range 3 {
		m := inbox.next()
		intact := m.target != "/general"
		same(t, m.target+" has the card", bytes.Contains(m.body, []byte(plantedCard)), intact)
		same(t, m.target+" has the resume", m.at("data/resume") != "", intact)
		same(t, m.target+" has the digest", m.at("data/digest") != "", intact)
	}
	same(t, "another agent's deliveries", len(others.log("")), 0)
}

// transcript is a log that the server's goroutines can write while a test reads it.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func TestNoLogHoldsAMaskedValue(t *testing.T) {
	var log transcript
	o := newOffice(t, func(config *server.Config) {
		config.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCallbacks)
	o.enact("name: cards, when: 'args[args.card_number]', effect: review, redact: [/card_number]")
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
		id := o.askWithCard(callbackTo(inbox.URL + "/cards/" + plantedCard))
		o.reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "`+plantedCard+`"}]}`).Want(http.StatusUnprocessableEntity)
		o.approve(id)
		hidesCard(t, "the delivery after "+name, string(hook.await(id, "pending", 1)))
	}
	o.Stop()
	mentions(t, log.String(), "webhook not delivered")
	hidesCard(t, "the log", log.String())
}

func TestAWithheldAnswerIsDeliveredAgainAfterTheThaw(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, `"events": ["approval.created", "approval.cancelled"]`)
	thaw := o.freezeAll()
	id := o.ask(callbackTo(inbox.URL + "/callback"))
	same(t, "type", inbox.next().at("type"), "approval.created")
	o.cancel(id)

	withheld := map[string]string{}
	for range 2 {
		m := inbox.next()
		same(t, "next", m.at("data/next"), "wait")
		same(t, "resume", m.at("data/resume"), "")
		withheld[m.target] = m.id()
	}
	thaw()
	for range 2 {
		m := inbox.next()
		same(t, "type", m.at("type"), "approval.cancelled")
		same(t, "decision", m.at("data/resume/i1/decisions/0/type"), "reject")
		same(t, "signed", m.signedWith(hook.secret), true)
		if earlier := withheld[m.target]; earlier == "" || earlier == m.id() {
			t.Errorf("%s got the id %s after %q, so a receiver would drop it", m.target, m.id(), earlier)
		}
		delete(withheld, m.target)
	}
	same(t, "deliveries", len(hook.log("")), 5)
}

func TestARetryUnderAFreezeWithholdsAnEarlierApproval(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	inbox.answerBy(answerLater)
	hook := o.register(inbox.URL, onlyCallbacks)
	o.approve(o.ask(callbackTo(inbox.URL)))
	same(t, "next", inbox.next().at("data/next"), "resume")

	thaw := o.freezeAll()
	inbox.answerWith(http.StatusOK)
	hook.retryNow()
	same(t, "next", inbox.next().at("data/next"), "wait")
	thaw()
	same(t, "decision", inbox.next().at("data/resume/i1/decisions/0/type"), "approve")
}
