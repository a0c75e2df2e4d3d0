//go:build e2e

package harness

import (
	"encoding/base64"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5"
)

// A Dump is the whole database, as pg_dump writes it.
type Dump string

// Dump runs pg_dump.
func (d *Deployment) Dump() Dump {
	d.t.Helper()
	dump := Spawn(d.t, nil, d.findPgDump(), "--dbname", d.DatabaseURL)
	if code := dump.ExitCode(); code != 0 {
		d.t.Fatalf("pg_dump exited with %d", code)
	}
	return Dump(dump.Stdout())
}

// findPgDump prefers the server's own, since an older one refuses to run and PATH may have none.
func (d *Deployment) findPgDump() string {
	d.t.Helper()
	conn, err := pgx.Connect(d.t.Context(), d.DatabaseURL)
	if err != nil {
		d.t.Fatal(err)
	}
	defer func() { _ = conn.Close(d.t.Context()) }()
	var serverDir string
	_ = conn.QueryRow(d.t.Context(), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").Scan(&serverDir) // only a superuser may
	for _, dir := range []string{os.Getenv("APPROVALD_POSTGRES_BIN_DIR"), serverDir} {
		if path, err := exec.LookPath(filepath.Join(dir, "pg_dump")); err == nil && dir != "" {
			return path
		}
	}
	return "pg_dump"
}

// Spellings names the ways in which the dump holds the marker. pg_dump writes bytea in hex, so
// each spelling is also looked for in that.
func (d Dump) Spellings(marker string) []string {
	var found []string
	for name, spelling := range map[string]string{
		"text":           marker,
		"hex":            hex.EncodeToString([]byte(marker)),
		"base64":         base64Core(marker, 0),
		"base64 after 1": base64Core(marker, 1),
		"base64 after 2": base64Core(marker, 2),
	} {
		urlSafe := strings.NewReplacer("+", "-", "/", "_").Replace(spelling)
		for _, form := range []string{spelling, urlSafe} {
			if strings.Contains(string(d), form) || strings.Contains(string(d), hex.EncodeToString([]byte(form))) {
				found = append(found, name)
				break
			}
		}
	}
	return found
}

// base64Core encodes the marker as it would be after offset other bytes, and drops the characters
// at each end that depend on its neighbours.
func base64Core(marker string, offset int) string {
	encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, offset), marker...))
	return encoded[(8*offset+5)/6 : 8*(offset+len(marker))/6]
}
