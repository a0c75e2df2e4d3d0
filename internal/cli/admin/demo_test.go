package admin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// eventsOf leaves out the closing checkpoint, which is signed afresh each time.
func eventsOf(t *testing.T, workspace string) string {
	log := strings.TrimSpace(succeed(t, "audit", "export", "--workspace", workspace))
	return log[:strings.LastIndex(log, "\n")]
}

func TestTheDemoNeedsNoServerAndItsLogVerifies(t *testing.T) {
	url := pgtest.URL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", url)
	succeed(t, "keys", "create", "--role=admin", "--name=dana")
	before := eventsOf(t, "default")

	mentions(t, succeed(t, "demo"), `"demo"`, ": 13.")
	mentions(t, succeed(t, "demo", "--public-url=https://approvals.example.com"), ": 0.", "https://approvals.example.com/sign-in/link?")

	file := filepath.Join(t.TempDir(), "audit.jsonl")
	if err := os.WriteFile(file, []byte(succeed(t, "audit", "export", "--workspace=demo")), 0o600); err != nil {
		t.Fatal(err)
	}
	succeed(t, "audit", "verify", file)
	if after := eventsOf(t, "default"); after != before {
		t.Errorf("the default workspace's log changed from\n%s\nto\n%s", before, after)
	}
}

func TestTheDemoLeavesARealWorkspaceOfItsNameAlone(t *testing.T) {
	url := pgtest.URL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", url)
	succeed(t, "keys", "create", "--workspace=Demo", "--role=agent", "--name=sales-bot")
	before := eventsOf(t, "demo")
	refuse(t, "left alone", "demo")
	if after := eventsOf(t, "demo"); after != before {
		t.Errorf("its log changed from\n%s\nto\n%s", before, after)
	}
}
