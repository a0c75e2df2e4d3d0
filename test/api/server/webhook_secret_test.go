package server_test

import (
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/server"
)

func (e endpoint) rotate() (secret string) {
	e.office.t.Helper()
	return e.office.admin.Post(e.path+"/rotate", "").Want(http.StatusOK).Text("secret")
}

func TestBothSecretsSignForADayAfterRotation(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCreated)
	rotated := hook.rotate()
	signersAfter := func(interval string) [2]bool {
		o.exec(`UPDATE webhooks SET previous_secret_until = previous_secret_until - $1::text::interval`, interval)
		o.ask()
		m := inbox.next()
		return [2]bool{m.signedWith(hook.secret), m.signedWith(rotated)}
	}
	same(t, "old and new, at once", signersAfter("0"), [2]bool{true, true})
	same(t, "old and new, late in the day", signersAfter("23 hours 50 minutes"), [2]bool{true, true})
	same(t, "old and new, after the day", signersAfter("10 minutes"), [2]bool{false, true})
}

func TestRotatingTwiceRetiresALeakedSecretAtOnce(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCreated)
	second, third := hook.rotate(), hook.rotate()
	o.ask()
	m := inbox.next()
	same(t, "signers", [3]bool{m.signedWith(hook.secret), m.signedWith(second), m.signedWith(third)}, [3]bool{false, true, true})
}

func TestTheDatabaseHoldsNoSecretOrKeyInClear(t *testing.T) {
	o := newOffice(t)
	hook := o.register(newReceiver(t, http.StatusOK).URL, onlyCreated)
	signing := []string{hook.secret, hook.rotate()}
	key := o.admin.Post("/v1/keys", `{"name": "erin", "role": "viewer"}`).Want(http.StatusCreated)
	hook.await(o.ask(), "succeeded", 1)

	hidden := []string{strings.TrimPrefix(key.Text("key"), key.Text("hint"))}
	for _, secret := range signing {
		encoded := strings.TrimPrefix(secret, "whsec_")
		hidden = append(hidden, encoded, string(must(base64.StdEncoding.DecodeString(encoded))(t)))
	}
	dump := o.wholeDatabase()
	mentions(t, dump, key.Text("hint"))
	for _, secret := range hidden {
		if strings.Contains(dump, secret) || strings.Contains(dump, hex.EncodeToString([]byte(secret))) {
			t.Errorf("the database holds %q", secret)
		}
	}
}

func TestRotationMendsALostSecretsKey(t *testing.T) {
	o := newOffice(t)
	inbox := newReceiver(t, http.StatusOK)
	hook := o.register(inbox.URL, onlyCreated)
	o.Stop()
	hook.office = o.on(o.Replica(func(config *server.Config) { config.Secrets = must(secrets.FromKey(strings.Repeat("c3", 32)))(t) }))

	id := hook.office.ask()
	mentions(t, field(hook.await(id, "pending", 1), "attempts/0/error"), "rotate")
	same(t, "messages sent unsigned", len(inbox.arrived), 0)

	secret := hook.rotate()
	m := inbox.next()
	same(t, "approval", m.at("data/id"), id)
	same(t, "signed", m.signedWith(secret), true)
}
