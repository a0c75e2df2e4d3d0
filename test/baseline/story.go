//go:build e2e

package baseline

import (
	_ "embed"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

//go:embed policy.yaml
var policy string

type object = harness.Object

// The checks of every earlier baseline rely on these, and on the names in the story. Add, and do not rename.
const (
	holder        = "first-attempt"
	providerEmail = "sam@example.com"
	// nowhere is an address that the checks never allow the service to dial.
	nowhere = "http://127.0.0.2:1"
)

// A story is a short life of one deployment, in which every feature stores something.
type story struct {
	*harness.Deployment
	t        testing.TB
	outside  *outside
	replica  *harness.Replica
	held     held
	webhooks []string
}

type created struct{ ID, Key, Secret string }

// tellStory ends with the service stopped.
func tellStory(t testing.TB) *story {
	s := &story{t: t, held: held{
		SecretsKey: harness.NewSecretsKey(),
		Keys:       map[string]string{}, Approvals: map[string]string{}, SigningSecrets: map[string][]string{},
	}}
	s.outside = newOutside(t, map[string]int{
		"/down": http.StatusInternalServerError, "/broken-pager": http.StatusInternalServerError, "/gone": http.StatusGone,
	})
	s.Deployment = harness.NewDeployment(t).With(s.outside.settings()...).With("APPROVALD_SECRETS_KEY="+s.held.SecretsKey,
		"APPROVALD_WEBHOOK_ALLOW_CIDRS=127.0.0.1,127.0.0.2", "APPROVALD_RECEIPT_LIFETIME=36500d", "APPROVALD_CHECKPOINT_EVERY=1h")
	s.held.Keys["admin"] = s.NewKey("admin", "admin")
	s.held.Keys["elsewhere"] = strings.TrimSpace(s.Run("keys", "create", "--role", "agent", "--name", "billing", "--workspace", "other"))
	s.replica = s.Serve()

	s.addPrincipals()
	s.addReceivers()
	s.askWithoutPolicy()
	s.loseACallbacksEndpoint()
	s.applyPolicy("rules: [{name: first-draft, tools: [drop_table], effect: deny}]")
	s.applyPolicy(policy)
	s.askUnderPolicy()
	s.giveAndUseAGrant()
	s.handleIncident()
	s.signIn()
	s.awaitBackgroundWork()
	if code := s.replica.Stop(); code != 0 {
		t.Fatalf("serve exited with %d", code)
	}
	s.Run("signing-keys", "rotate") // With no replica running, the events of these two stay unsealed.
	link, err := url.Parse(strings.TrimSpace(s.Run("sign-in-link", "--name", "second")))
	must(t, err)
	s.held.SignInToken = link.Query().Get("token")
	return s
}

func (s *story) as(name string) *harness.Client { return s.replica.As(s.held.Keys[name]) }

func (s *story) create(path string, body object) created {
	s.t.Helper()
	return harness.Decode[created](s.t, s.as("admin").Post(path, body), http.StatusCreated)
}

func (s *story) ok(reply harness.Reply) {
	s.t.Helper()
	if reply.Status/100 != 2 {
		s.t.Fatal(reply)
	}
}

func (s *story) addPrincipals() {
	for _, principal := range []object{
		{"name": "billing", "role": "agent", "owner": "owner@example.com"},
		{"name": "rogue", "role": "agent"},
		{"name": "first", "role": "reviewer", "email": "first@example.com", "groups": []string{"finance"}},
		{"name": "second", "role": "reviewer", "groups": []string{"finance", "managers"}},
		{"name": "auditor", "role": "viewer"},
		{"name": "disabled", "role": "reviewer"},
	} {
		s.held.Keys[principal["name"].(string)] = s.create("/v1/keys", principal).Key
	}
	revoked := s.create("/v1/keys", object{"name": "auditor", "role": "viewer"})
	s.held.Keys["revoked"] = revoked.Key
	s.ok(s.as("admin").Call(http.MethodDelete, "/v1/keys/"+revoked.ID, nil))
	s.ok(s.as("admin").Call(http.MethodPatch, "/v1/principals/disabled", object{"disabled": true}))
	s.ok(s.as("admin").Call(http.MethodPatch, "/v1/principals/first", object{"slack_user": "U0123ABCD"}))
}

func (s *story) addReceivers() {
	add := func(url, agent string, events ...string) created {
		wanted := object{"url": url, "events": append([]string{}, events...)}
		if agent != "" {
			wanted["agent"] = agent
		}
		endpoint := s.create("/v1/webhooks", wanted)
		s.webhooks = append(s.webhooks, endpoint.ID)
		return endpoint
	}
	receiver := s.outside.receiverURL
	add(receiver+"/rogue", "rogue", "approval.decided", "approval.cancelled")
	add(receiver+"/gone", "", "approval.revoked")
	add(receiver+"/checkpoints", "", "audit.checkpoint")
	add(nowhere+"/callbacks", "billing")
	down := add(receiver+"/down", "", "approval.claimed")
	rotated := harness.Decode[created](s.t, s.as("admin").Post("/v1/webhooks/"+down.ID+"/rotate", nil), http.StatusOK)
	s.held.SigningSecrets["/down"] = []string{down.Secret, rotated.Secret}

	s.create("/v1/channels", object{"name": "pager", "type": "webhook", "to": []string{receiver + "/pager"}})
	broken := s.create("/v1/channels", object{"name": "broken-pager", "type": "webhook", "to": []string{receiver + "/broken-pager"}})
	s.held.SigningSecrets["/broken-pager"] = []string{broken.Secret}
	s.create("/v1/channels", object{"name": "mail", "type": "email", "to": []string{"ops@example.com", "finance@example.com"}})
	s.create("/v1/channels", object{"name": "chat", "type": "slack", "to": []string{"C0123ABCD"}})
}

func (s *story) applyPolicy(source string) {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "policy.yaml")
	must(s.t, os.WriteFile(file, []byte(source), 0o600))
	s.With("APPROVALD_URL="+s.replica.URL, "APPROVALD_KEY="+s.held.Keys["admin"]).Run("policy", "apply", file)
}

func (s *story) signIn() {
	s.held.SignInCookie = (&browser{t: s.t, origin: s.replica.URL}).signIn("/sign-in", "key", s.held.Keys["first"]).cookies
	(&browser{t: s.t, origin: s.replica.URL}).signInAt(s.outside.provider, providerEmail).isSignedInAs(providerEmail)
}

func (s *story) awaitBackgroundWork() {
	for _, condition := range []string{
		`NOT EXISTS (SELECT FROM approvals WHERE least(due_at, next_step_at) < now() + interval '1 hour')`,
		`NOT EXISTS (SELECT FROM event_outbox)`,
		`EXISTS (SELECT FROM webhook_deliveries WHERE event_type = 'audit.checkpoint')`,
		`NOT EXISTS (SELECT FROM webhook_deliveries WHERE attempt_count = 0)`,
		`(SELECT bool_or(failing_since IS NOT NULL) AND bool_or(last_sent_at IS NOT NULL) FROM channels)`,
	} {
		awaitTrue(s.t, s.Deployment, condition)
	}
	s.ok(s.as("auditor").Get("/v1/stats"))
}

// reads covers all that the story stored and the API shows.
func (s *story) reads() []read {
	var reads []read
	add := func(as string, status int, paths ...string) {
		for _, path := range paths {
			reads = append(reads, read{As: as, Path: path, Status: status})
		}
	}
	period := query[string](s.t, s.Deployment, `
		SELECT format('since=%s&until=%s', min(occurred_at)::date - 1, max(occurred_at)::date + 1) FROM events`)[0]
	add("", http.StatusOK, "/.well-known/jwks.json")
	add("admin", http.StatusOK, "/v1/approvals?limit=200", "/v1/principals", "/v1/keys", "/v1/policy", "/v1/policy?version=1",
		"/v1/freezes", "/v1/holds", "/v1/grants", "/v1/webhooks", "/v1/channels")
	for _, id := range s.webhooks {
		add("admin", http.StatusOK, "/v1/webhooks/"+id+"/deliveries")
	}
	add("auditor", http.StatusOK, "/v1/events?limit=200", "/v1/stats?"+period, "/v1/approvals/"+s.held.Approvals["edited"]+"/events",
		"/v1/approvals/"+s.held.Approvals["held-callback"]+"/events",
		"/v1/approvals?label=customer:c_7", "/v1/approvals?flagged=true", "/v1/approvals?execution=unknown")
	add("billing", http.StatusOK, "/v1/me", "/v1/approvals?limit=200", "/v1/threads/superseded", "/v1/threads/asked-again/interrupts/pause")
	add("first", http.StatusOK, "/v1/me", "/v1/approvals/"+s.held.Approvals["half-voted"])
	add("elsewhere", http.StatusOK, "/v1/me", "/v1/approvals")
	add("elsewhere", http.StatusNotFound, "/v1/approvals/"+s.held.Approvals["edited"])
	add("revoked", http.StatusUnauthorized, "/v1/me")
	add("disabled", http.StatusUnauthorized, "/v1/me")
	return reads
}
