//go:build e2e

// Package baseline records what a release promised, and checks today's program against that.
// Each release has a directory in releases/, which is never edited afterwards.
package baseline

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	openAPIFile  = "openapi.yaml"
	databaseFile = "database.sql"
	backupFile   = "backup.tar.gz"
	wakeFile     = "wake.sql"
	readsFile    = "reads.jsonl"
	heldFile     = "held.json"
	exportFile   = "audit.jsonl"
	keySetFile   = "jwks.json"
)

// A Baseline is the directory of one release's files.
type Baseline string

// Released returns every baseline in the repository.
func Released(t testing.TB) []Baseline {
	t.Helper()
	root := harness.Path(t, "test/baseline/releases")
	entries, err := os.ReadDir(root)
	var all []Baseline
	for _, entry := range entries {
		if entry.IsDir() {
			all = append(all, Baseline(filepath.Join(root, entry.Name())))
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no baseline (%v); `make baseline` records one", root, err)
	}
	return all
}

// Version is the release's number.
func (b Baseline) Version() string { return filepath.Base(string(b)) }

// held is what the release's users had outside its database. None of it opens anything else.
type held struct {
	SecretsKey string `json:"secrets_key"`
	// Keys are by their holders' names, and Approvals by the names of their threads.
	Keys      map[string]string `json:"keys"`
	Approvals map[string]string `json:"approvals"`
	// SigningSecrets are by the path of a receiver that was left with something queued.
	SigningSecrets map[string][]string `json:"signing_secrets"`
	Receipt        string              `json:"receipt"`
	Freeze         string              `json:"freeze"`
	SignInCookie   string              `json:"sign_in_cookie"`
	SignInToken    string              `json:"sign_in_token"`
}

func (b Baseline) held(t testing.TB) (h held) {
	t.Helper()
	must(t, json.Unmarshal([]byte(b.read(t, heldFile)), &h))
	return h
}

func (b Baseline) path(file string) string { return filepath.Join(string(b), file) }

func (b Baseline) read(t testing.TB, file string) string {
	t.Helper()
	content, err := os.ReadFile(b.path(file))
	must(t, err)
	return string(content)
}

func (b Baseline) write(t testing.TB, file, content string) {
	t.Helper()
	must(t, os.WriteFile(b.path(file), []byte(content), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
