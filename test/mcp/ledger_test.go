//go:build e2e

package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const ledgerEnd = "END"

// A ledger is a file of the reference filesystem server, behind a gate whose calls all go to a person.
type ledger struct {
	*service
	*client
	t    *testing.T
	path string
}

func newLedger(t *testing.T, open library, front string, as profile, settings gateSettings) *ledger {
	t.Helper()
	l := &ledger{service: newService(t), t: t, path: writeFile(t, tempDir(t), "ledger.txt", ledgerEnd)}
	l.client = connect(t, open, l.gate(front, filesystemServer(t, filepath.Dir(l.path)), settings), as)
	return l
}

// addLine is a write that shows how often it ran, since each run adds the line again.
func (l *ledger) addLine(line string) object {
	return tool("edit_file", object{"path": l.path, "edits": []object{{"oldText": ledgerEnd, "newText": line + "\n" + ledgerEnd}}})
}

func (l *ledger) expectLines(lines ...string) {
	l.t.Helper()
	content, err := os.ReadFile(l.path)
	must(l.t, err)
	if want := strings.Join(append(lines, ledgerEnd), "\n"); string(content) != want {
		l.t.Fatalf("the file holds %q, want %q", content, want)
	}
}
