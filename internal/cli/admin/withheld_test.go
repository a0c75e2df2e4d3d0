package admin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// startReplica points the commands at a running replica's database.
func startReplica(t *testing.T) *servertest.Server {
	replica := servertest.Start(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", replica.DatabaseURL)
	t.Setenv("APPROVALD_SECRETS_KEY", servertest.SecretsKey)
	return replica
}

func ask(agent *servertest.Client, threadID, args, labels string) (approvalID string) {
	return agent.Post("/v1/approvals", fmt.Sprintf(`{"thread_id": %q, "interrupt_id": "i1", "labels": %s,
		"action_requests": [{"name": "charge", "args": %s}],
		"review_configs": [{"action_name": "charge", "allowed_decisions": ["approve", "edit", "reject"]}]}`,
		threadID, labels, args)).Want(http.StatusCreated).Text("id")
}

func mentions(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("found no %q in:\n%s", want, text)
		}
	}
}

func verified(t *testing.T, lines string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "audit.jsonl")
	if err := os.WriteFile(file, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	return succeed(t, "audit", "verify", file)
}

func TestAnExportWithholdsMaskedValuesAndStillVerifies(t *testing.T) {
	const asked, edited = "card-as-asked", "card-as-edited"
	replica := startReplica(t)
	admin, agent := replica.As(auth.Admin, "root"), replica.As(auth.Agent, "billing")
	admin.Do(http.MethodPut, "/v1/policy", `rules: [{name: r, effect: review, redact: [/card]}]`, "Content-Type", "application/yaml").Want(http.StatusOK)
	decide := func(id, decision string) {
		admin.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [`+decision+`]}`).Want(http.StatusOK)
	}
	masked := ask(agent, "t1", `{"card": "`+asked+`"}`, `{}`)
	decide(masked, `{"type": "reject", "message": "not `+asked+`"}`)
	decide(ask(agent, "t2", `{}`, `{}`), `{"type": "edit", "edited_action": {"name": "charge", "args": {"card": "`+edited+`"}}}`)
	ask(agent, "t3", `{"note": "in plain sight"}`, `{}`)

	for _, source := range [][]string{{"--url", replica.URL, "--key", admin.Key}, nil} {
		command := append([]string{"audit", "export"}, source...)
		lines, table := succeed(t, command...), succeed(t, append(command, "--format=csv")...)
		for _, file := range []string{lines, table} {
			if mentions(t, file, "in plain sight"); strings.Contains(file, asked) || strings.Contains(file, edited) {
				t.Errorf("a masked value is in:\n%s", file)
			}
		}
		mentions(t, verified(t, lines), "1 contents present and 0 erased", "4 more contents are withheld", "--unmasked")
	}

	refuse(t, "only when reading the database", "audit", "export", "--unmasked", "--url", replica.URL, "--key", admin.Key)
	whole := succeed(t, "audit", "export", "--unmasked")
	mentions(t, whole, asked, edited)
	mentions(t, verified(t, whole), "5 contents present and 0 erased")

	succeed(t, "erase", masked)
	mentions(t, verified(t, succeed(t, "audit", "export")), "1 contents present and 2 erased", "2 more contents are withheld")
}
