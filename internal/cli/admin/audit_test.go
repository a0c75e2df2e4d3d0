package admin

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// serveExport points the command at a stand-in that sends these lines.
func serveExport(t *testing.T, lines string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/jsonl")
		_, _ = io.WriteString(w, lines)
	}))
	t.Cleanup(server.Close)
	t.Setenv("APPROVALD_URL", server.URL)
	t.Setenv("APPROVALD_KEY", "hush")
}

func TestAuditExportWithAKeyLeavesTheDatabaseAlone(t *testing.T) {
	dataDir := isolate(t)
	const lines = "{\"seq\":1}\n{\"checkpoint\":{}}\n"
	serveExport(t, lines)
	if got := succeed(t, "audit", "export"); got != lines {
		t.Errorf("got %q, want the lines and no progress", got)
	}
	refuse(t, "use jsonl or csv", "audit", "export", "--format", "xlsx")
	refuse(t, "no key", "audit", "export", "--key", "")

	serveExport(t, "{\"seq\":1}\n")
	refuse(t, "cut off", "audit", "export")
	refuse(t, "cut off", "audit", "export", "--format", "CSV")
	if _, err := os.Stat(dataDir); err == nil {
		t.Error("a data directory was made")
	}
}

func TestAuditVerifyNamesTheFileAtFault(t *testing.T) {
	isolate(t)
	file := filepath.Join(t.TempDir(), "audit.jsonl")
	refuse(t, "no such file", "audit", "verify", file)
	if err := os.WriteFile(file, []byte("{\"\u202e\":1}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	refuse(t, `audit.jsonl does not verify: line 1, seq 1: it has the key "<U+202E>"`, "audit", "verify", file)
	refuse(t, "--public-key "+file, "audit", "verify", file, "--public-key", file)
	refuse(t, "--public-key", "audit", "verify", file, "--public-key", "")
	refuse(t, "--checkpoint "+file, "audit", "verify", file, "--checkpoint", file)
}

func TestExportProgressEndsOnTheCount(t *testing.T) {
	var terminal strings.Builder
	progress := exportProgress{terminal: &terminal}
	progress.total.Store(4)
	progress.advance(1)
	progress.advance(4)
	progress.finish()
	if got := terminal.String(); !strings.HasPrefix(got, "\rExported 1 of 4 events (25%)") || !strings.HasSuffix(got, "4 of 4 events (100%)\n") {
		t.Errorf("got %q", got)
	}
}
