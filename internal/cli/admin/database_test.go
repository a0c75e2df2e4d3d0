//go:build e2e

package admin

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func refuseAllThatNeedADatabase(t *testing.T, want string) {
	t.Helper()
	for _, command := range []string{
		"holds place --reason=r --everything", "holds list", "holds release hld_1", "erase --thread-id=t1", "audit export",
		"keys list", "keys revoke key_1", "principals list", "principals update dana --disable", "workspaces list",
		"signing-keys list", "signing-keys rotate", "signing-keys withdraw k1", "secrets reset",
	} {
		refuse(t, want, strings.Fields(command)...)
	}
	refuse(t, "--data-dir or --database-url", "holds", "list")
}

func TestMostCommandsMakeNoEmbeddedDatabase(t *testing.T) {
	dataDir := isolate(t)
	refuseAllThatNeedADatabase(t, "no database at "+dataDir)
	if _, err := os.Stat(dataDir); err == nil {
		t.Error("a data directory was made")
	}

	// As where a disk is not mounted.
	if err := os.MkdirAll(filepath.Join(dataDir, "postgres"), 0o700); err != nil {
		t.Fatal(err)
	}
	refuseAllThatNeedADatabase(t, "no database at "+dataDir)

	succeed(t, "keys", "create", "--role=admin", "--name=root", "--workspace=eu")
	mentions(t, succeed(t, "holds", "list", "--workspace=eu"), `Using the workspace "eu" of the database at `+dataDir+".")
}

func TestMostCommandsSetUpNoEmptyDatabase(t *testing.T) {
	empty := pgtest.EmptyURL(t)
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", empty)
	refuseAllThatNeedADatabase(t, "no database at ")
	succeed(t, "keys", "create", "--role=admin", "--name=root")
	succeed(t, "holds", "list")
}

func TestErasingAndHoldingNameTheDatabaseAndNotItsPassword(t *testing.T) {
	address, err := url.Parse(pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	password, needed := address.User.Password()
	if !needed {
		password = "hush"
		address.User = url.UserPassword(address.User.Username(), password)
	}
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", address.String())
	for _, command := range []string{"erase --thread-id=t1", "holds place --reason=r --everything", "holds list", "holds release hld_1"} {
		said, _ := run(t, strings.Fields(command)...)
		if mentions(t, said, `Using the workspace "default" of the database at `, address.Path+".\n"); strings.Contains(said, password) {
			t.Errorf("%s printed the password:\n%s", command, said)
		}
	}
}
