//go:build e2e

package mcp

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A service is one replica on a database of its own, with an agent's key and an admin.
type service struct {
	*harness.Deployment
	t        *testing.T
	replica  *harness.Replica
	admin    *harness.Client
	adminKey string
	agentKey string
}

func newService(t *testing.T, env ...string) *service {
	t.Helper()
	s := &service{Deployment: harness.NewDeployment(t).With(env...), t: t}
	s.adminKey = s.NewKey("admin", "dana")
	s.replica = s.Serve()
	s.admin = s.replica.As(s.adminKey)
	s.agentKey = s.issueKey("agent", "billing")
	return s
}

func (s *service) issueKey(role, name string) string {
	s.t.Helper()
	reply := s.admin.Post("/v1/keys", object{"role": role, "name": name})
	return harness.Decode[struct{ Key string }](s.t, reply, http.StatusCreated).Key
}

// allowAllBut leaves the tools to a person. A rule allows any other, which is still asked about and claimed.
func (s *service) allowAllBut(tools ...string) *service {
	s.t.Helper()
	var rules []object
	if len(tools) > 0 {
		rules = append(rules, object{"name": "people", "tools": tools, "effect": "review"})
	}
	rules = append(rules, object{"name": "the-rest", "tools": []string{"*"}, "effect": "allow"})
	policy := writeFile(s.t, tempDir(s.t), "policy.json", encode(object{"rules": rules}))
	s.With("APPROVALD_URL="+s.replica.URL, "APPROVALD_KEY="+s.adminKey).Run("policy", "apply", policy)
	return s
}

func (s *service) approvals(filters ...string) []harness.Approval {
	s.t.Helper()
	reply := s.admin.Get("/v1/approvals?" + strings.Join(filters, "&"))
	return harness.Decode[harness.Page[harness.Approval]](s.t, reply, http.StatusOK).Items
}

func (s *service) pending() []harness.Approval {
	s.t.Helper()
	return s.approvals("status=pending")
}

// awaitOnlyPending returns the id of the one approval that is waiting for a person.
func (s *service) awaitOnlyPending() string {
	s.t.Helper()
	var pending []harness.Approval
	harness.Eventually(s.t, "the gate to ask", func() bool {
		pending = s.pending()
		return len(pending) > 0
	})
	if len(pending) > 1 {
		s.t.Fatalf("%d approvals are pending, want one", len(pending))
	}
	return pending[0].ID
}

func (s *service) decide(id string, decision object) {
	s.t.Helper()
	s.admin.Decide(id, decision).Expect(s.t, http.StatusOK)
}

func (s *service) expectOneSuccess(id string) {
	s.t.Helper()
	var outcomes []harness.Outcome
	harness.Eventually(s.t, "the gate to report", func() bool {
		outcomes = s.admin.Approval(id).Outcomes
		return len(outcomes) > 0 && outcomes[0].Status != "unknown"
	})
	if len(outcomes) != 1 || outcomes[0].Status != "succeeded" {
		s.t.Errorf("the outcomes are %+v, want one success", outcomes)
	}
}
