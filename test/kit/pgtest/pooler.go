package pgtest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

const poolerPort = "6432" // only names the socket

// Resetting after every transaction is the worst case: whatever leans on a session fails each
// time, and not only when it happens to get another connection.
const resetSessions = "server_reset_query_always = 1"

const poolerSettings = `
[databases]
* = host=%s port=%d user=%s %s

[pgbouncer]
pool_mode = transaction
auth_type = any
max_client_conn = 500
listen_addr =
listen_port = ` + poolerPort + `
unix_socket_dir = %s
log_connections = 0
log_disconnections = 0
`

// The shell stops PgBouncer when its input closes, as it does however this process ends.
const untilInputCloses = `trap '' INT; "$@" & read -r _; kill -KILL $!; wait`

// A pooler is a PgBouncer in transaction mode, on a private socket, before every database of a server.
type pooler struct {
	dir, role string
	shell     *exec.Cmd
	lifeline  io.Closer
}

// findPgBouncer also looks where Debian puts it, which is not on every account's PATH.
func findPgBouncer() string {
	if path, err := exec.LookPath("pgbouncer"); err == nil {
		return path
	}
	return "/usr/sbin/pgbouncer"
}

func (s *server) startPooler(program, moreSettings string) (*pooler, error) {
	if _, err := exec.LookPath(program); err != nil {
		return nil, fmt.Errorf("%w; `make test-deps` installs PgBouncer", err)
	}
	admin, err := s.adminURL()
	if err != nil {
		return nil, err
	}
	upstream, err := pgx.ParseConfig(admin.String())
	if err != nil {
		return nil, err
	}
	p := &pooler{role: upstream.User}
	if p.dir, err = os.MkdirTemp("", tempDirPrefix); err != nil {
		return nil, err
	}
	s.onClose(func() error { return os.RemoveAll(p.dir) })

	settings, log := filepath.Join(p.dir, "pgbouncer.ini"), filepath.Join(p.dir, "log")
	password := ""
	if upstream.Password != "" {
		password = "password='" + strings.ReplaceAll(upstream.Password, "'", "''") + "'"
	}
	text := fmt.Sprintf(poolerSettings+"logfile = %s\n%s\n", upstream.Host, upstream.Port, upstream.User, password, p.dir, log, moreSettings)
	if err := os.WriteFile(settings, []byte(text), 0o600); err != nil {
		return nil, err
	}
	accountFlags, err := p.leaveRoot(upstream.Host)
	if err != nil {
		return nil, err
	}
	p.shell = exec.Command("/bin/sh", append([]string{"-c", untilInputCloses, "sh", program, settings}, accountFlags...)...)
	if p.lifeline, err = p.shell.StdinPipe(); err != nil {
		return nil, err
	}
	if err := p.shell.Start(); err != nil {
		return nil, err
	}
	s.onClose(func() error { return errors.Join(p.lifeline.Close(), p.shell.Wait()) })

	for deadline := time.Now().Add(timeout); ; time.Sleep(20 * time.Millisecond) {
		if _, err := p.transactions(); err == nil {
			return p, nil
		} else if time.Now().After(deadline) {
			said, _ := os.ReadFile(log) // It may have stopped before it had one.
			return nil, fmt.Errorf("start %s: %w\n%s", program, err, said)
		}
	}
}

// leaveRoot has PgBouncer, which refuses root, run as the account that owns the server's socket.
func (p *pooler) leaveRoot(socketDir string) (flags []string, err error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	if !filepath.IsAbs(socketDir) {
		return []string{"--user", "nobody"}, exec.Command("chown", "nobody", p.dir).Run() // The server is reached over TCP.
	}
	info, err := os.Stat(socketDir)
	if err != nil {
		return nil, err
	}
	uid := int(info.Sys().(*syscall.Stat_t).Uid)
	account, err := user.LookupId(strconv.Itoa(uid))
	if err != nil {
		return nil, err
	}
	if parent := filepath.Dir(socketDir); strings.HasPrefix(filepath.Base(parent), tempDirPrefix) {
		err = os.Chmod(parent, 0o711)
	}
	return []string{"--user", account.Username}, errors.Join(err, os.Chown(p.dir, uid, -1))
}

func (p *pooler) url(database string) string {
	query := url.Values{"host": {p.dir}, "port": {poolerPort}, "sslmode": {"disable"}}
	return "postgres://" + p.role + "@/" + database + "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// transactions is PgBouncer's own count of those that it has passed on, by database.
func (p *pooler) transactions() (map[string]int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	console, err := pgx.Connect(ctx, p.url("pgbouncer"))
	if err != nil {
		return nil, err
	}
	defer func() { _ = console.Close(ctx) }()
	results, err := console.PgConn().Exec(ctx, "SHOW STATS_TOTALS").ReadAll()
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, row := range results[0].Rows {
		for i, column := range results[0].FieldDescriptions {
			if column.Name == "xact_count" {
				counts[string(row[0])], _ = strconv.Atoi(string(row[i])) // What is no number counts as none.
			}
		}
	}
	return counts, nil
}
