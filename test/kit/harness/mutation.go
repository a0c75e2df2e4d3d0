//go:build e2e

package harness

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Mutation replaces a piece of one source file, whose path is from the repository's root.
type Mutation struct{ File, Old, New string }

// Build returns the path of an approvald with the mutation in it. The source tree is not touched.
func (m Mutation) Build(ctx context.Context, t testing.TB) string {
	t.Helper()
	original := Path(t, m.File)
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	if count := strings.Count(string(source), m.Old); count != 1 {
		t.Fatalf("%s has %q %d times, and not once; bring the mutation up to date", m.File, m.Old, count)
	}
	dir := t.TempDir()
	mutated, overlay, path := filepath.Join(dir, "mutated.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "approvald")
	replacements, err := json.Marshal(Object{"Replace": Object{original: mutated}})
	if err := errors.Join(err,
		os.WriteFile(mutated, []byte(strings.Replace(string(source), m.Old, m.New, 1)), 0o600),
		os.WriteFile(overlay, replacements, 0o600),
		build(ctx, Path(t, "."), path, "-overlay", overlay),
	); err != nil {
		t.Fatal(err)
	}
	return path
}
