package server_test

import (
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (e endpoint) rotate() (secret string) {
	e.ws.T.Helper()
	return e.ws.Admin.Post(e.path+"/rotate", "").Want(http.StatusOK).Text("secret")
}

func TestBothSecretsSignForADayAfterRotation(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	rotated := hook.rotate()
	signersAfter := func(interval string) [2]bool {
		ws.Exec(`UPDATE webhooks SET previous_secret_until = previous_secret_until - $1::text::interval`, interval)
		askRefund(ws)
		m := inbox.next()
		return [2]bool{m.signedWith(hook.secret), m.signedWith(rotated)}
	}
	expect.Equal(t, "old and new, at once", signersAfter("0"), [2]bool{true, true})
	expect.Equal(t, "old and new, late in the day", signersAfter("23 hours 50 minutes"), [2]bool{true, true})
	expect.Equal(t, "old and new, after the day", signersAfter("10 minutes"), [2]bool{false, true})
}

func TestRotatingTwiceRetiresALeakedSecretAtOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	second, third := hook.rotate(), hook.rotate()
	askRefund(ws)
	m := inbox.next()
	expect.Equal(t, "signers", [3]bool{m.signedWith(hook.secret), m.signedWith(second), m.signedWith(third)}, [3]bool{false, true, true})
}

func TestTheDatabaseHoldsNoSecretOrKeyInClear(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	hook := register(ws, newReceiver(t, http.StatusOK).URL, onlyCreated)
	signing := []string{hook.secret, hook.rotate()}
	key := ws.Admin.Post("/v1/keys", `{"name": "erin", "role": "viewer"}`).Want(http.StatusCreated)
	hook.await(askRefund(ws), "succeeded", 1)

	hidden := []string{strings.TrimPrefix(key.Text("key"), key.Text("hint"))}
	for _, secret := range signing {
		encoded := strings.TrimPrefix(secret, "whsec_")
		hidden = append(hidden, encoded, string(expect.Must(base64.StdEncoding.DecodeString(encoded))(t)))
	}
	dump := wholeDatabase(ws)
	expect.Contains(t, dump, key.Text("hint"))
	for _, secret := range hidden {
		if strings.Contains(dump, secret) || strings.Contains(dump, hex.EncodeToString([]byte(secret))) {
			t.Errorf("the database holds %q", secret)
		}
	}
}

func TestRotationMendsALostSecretsKey(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := register(ws, inbox.URL, onlyCreated)
	ws.Stop()
	hook.ws = ws.On(ws.Replica(func(config *server.Config) {
		config.Secrets = expect.Must(secrets.FromKey(strings.Repeat("c3", 32)))(t)
	}))

	id := askRefund(hook.ws)
	expect.Contains(t, field(hook.await(id, "pending", 1), "attempts/0/error"), "rotate")
	expect.Equal(t, "messages sent unsigned", len(inbox.arrived), 0)

	secret := hook.rotate()
	m := inbox.next()
	expect.Equal(t, "approval", m.at("data/id"), id)
	expect.Equal(t, "signed", m.signedWith(secret), true)
}
