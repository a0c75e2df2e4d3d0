//go:build e2e

package admin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/spf13/cobra"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestAFlagChoosesTheDatabaseOverEveryVariable(t *testing.T) {
	const (
		common = "DATABASE_URL=common"
		own    = "APPROVALD_DATABASE_URL=own"
		direct = "APPROVALD_DATABASE_DIRECT_URL=direct"
	)
	keyOnly := t.TempDir()
	if err := os.WriteFile(filepath.Join(keyOnly, "secrets.key"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ variables, flags, url, directURL, refusal string }{
		{variables: common, url: "common"},
		{variables: common + " " + own + " " + direct, url: "own", directURL: "direct"},
		{variables: common, flags: "--data-dir=mine"},
		{variables: common + " " + own + " " + direct, flags: "--data-dir=mine"},
		{variables: own + " " + direct, flags: "--database-url=flag", url: "flag"},
		{variables: own + " " + direct, flags: "--database-url=flag --data-dir=" + keyOnly, url: "flag"},
		{variables: own + " " + direct, flags: "--database-direct-url=flag", url: "own", directURL: "flag"},
		{variables: own, flags: "--data-dir=", url: "own"},
		{flags: "--data-dir=" + keyOnly},
		{flags: "--database-url="},
		{variables: own, flags: "--data-dir=" + keyOnly, refusal: "holds only a secrets key"},
		{variables: common, flags: "--database-url=", refusal: "--database-url is empty"},
		{variables: own, flags: "--data-dir=mine --database-direct-url=flag", refusal: "set both or neither"},
	} {
		isolate(t)
		for variable := range strings.FieldsSeq(test.variables) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		var got databaseSettings
		cmd := &cobra.Command{SilenceErrors: true, SilenceUsage: true, RunE: func(*cobra.Command, []string) error { return got.choose() }}
		addSettings(cmd, got.define)
		cmd.SetArgs(append([]string{}, strings.Fields(test.flags)...))
		err := cmd.Execute()
		if test.refusal != "" {
			if err == nil || !strings.Contains(err.Error(), test.refusal) {
				t.Errorf("%+v: got %v", test, err)
			}
		} else if err != nil || got.url != test.url || got.directURL != test.directURL {
			t.Errorf("%+v: got %q, %q, %v", test, got.url, got.directURL, err)
		}
	}
}

func TestAListenFlagBeatsAPublicURLVariableInLinks(t *testing.T) {
	isolate(t)
	t.Setenv("APPROVALD_DATABASE_URL", pgtest.URL(t))
	t.Setenv("APPROVALD_PUBLIC_URL", "https://approvals.example.com")
	succeed(t, "keys", "create", "--role=admin", "--name=root")
	mentions(t, succeed(t, "sign-in-link", "--name=root"), "https://approvals.example.com/")
	mentions(t, succeed(t, "sign-in-link", "--name=root", "--listen=127.0.0.1:9"), "http://127.0.0.1:9/")
}

func connectTo(t *testing.T, url string) (count func(sql string) int64) {
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	return func(sql string) int64 {
		t.Helper()
		tag, err := conn.Exec(t.Context(), sql)
		if err != nil {
			t.Fatal(err)
		}
		return tag.RowsAffected()
	}
}

func TestAnotherProgramsDatabaseIsLeftAlone(t *testing.T) {
	theirs := pgtest.EmptyURL(t)
	count := connectTo(t, theirs)
	count(`CREATE TABLE orders ()`)
	mine := filepath.Join(isolate(t), "..", "mine")
	t.Setenv("DATABASE_URL", theirs)

	succeed(t, "keys", "create", "--role=admin", "--name=root", "--data-dir", mine)
	file := filepath.Join(t.TempDir(), "backup.tar.gz")
	succeed(t, "backup", file, "--data-dir", mine)
	for _, command := range []string{"serve", "migrate", "keys create --role=admin --name=root", "demo", "restore " + file} {
		refuse(t, "CREATE SCHEMA approvald", strings.Fields(command)...)
	}
	if tables := count(`SELECT FROM pg_tables WHERE schemaname = 'public'`); tables != 1 {
		t.Errorf("their schema has %d tables", tables)
	}

	// Before its first migration, their database looks like one that is meant for us.
	count(`DROP TABLE orders`)
	t.Setenv("APPROVALD_DATA_DIR", mine)
	refuse(t, "it has an embedded database in "+mine, "migrate")
	t.Setenv("APPROVALD_DATABASE_URL", theirs)
	succeed(t, "migrate")
	t.Setenv("APPROVALD_DATABASE_URL", "")
	succeed(t, "migrate")
}
