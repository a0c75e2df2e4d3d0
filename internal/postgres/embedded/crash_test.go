//go:build e2e && (linux || darwin)

package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// startService runs Start in another process, which leads its own process group.
func startService(t *testing.T, dir string) (service *exec.Cmd, serverPID int, url string) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	service = exec.Command(self)
	service.Env = append(os.Environ(), serviceDirVariable+"="+dir)
	service.Stderr = os.Stderr
	service.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err = service.StdinPipe()
	must(t, err)
	out, err := service.StdoutPipe()
	must(t, err)
	must(t, service.Start())
	t.Cleanup(func() { killAndReap(service) })
	_, err = fmt.Fscan(out, &serverPID, &url)
	must(t, err)
	return service, serverPID, url
}

func TestRestartStraightAfterServiceIsKilled(t *testing.T) {
	t.Parallel()
	dir := seedInto(t, filepath.Join(emptyDir(t), "needs,a spare socket"))
	service, serverPID, url := startService(t, dir)
	must(t, run(url, "INSERT INTO notes VALUES ('kept')"))
	if group, err := syscall.Getpgid(serverPID); err != nil || group == service.Process.Pid {
		t.Errorf("Ctrl-C would reach the server (group %d, error %v)", group, err)
	}
	old, err := dataDir{path: dir}.readAddress()
	must(t, err)

	must(t, service.Process.Kill())
	wantValue(t, start(t, dir), "SELECT body FROM notes", "kept")
	if exists(old.SocketDir) {
		t.Errorf("%s was left behind", old.SocketDir)
	}
}

func TestRestartAfterServerIsKilled(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	db := start(t, dir)
	command := open(t, dir)
	must(t, run(db.URL(), "INSERT INTO notes VALUES ('kept')"))
	straggler := int(connect(t, db).PgConn().PID())
	must(t, syscall.Kill(straggler, syscall.SIGSTOP))
	resume := func() { _ = syscall.Kill(straggler, syscall.SIGCONT) }
	defer resume()

	must(t, syscall.Kill(db.PID(), syscall.SIGKILL))
	eventually(t, "both users to notice", func() bool { return isClosed(db.Done()) && isClosed(command.Done()) })
	wantError(t, db.Err(), "killed")
	wantError(t, command.Err(), "stopped")
	must(t, errors.Join(db.Close(), command.Close()))
	reusePID(t, dir)

	restarted := begin(t, Start, options(dir))
	eventually(t, "the restart to meet the straggler", func() bool { return isLocked(t, dir, ownerLock) })
	resume()
	wantValue(t, restarted(), "SELECT body FROM notes", "kept")
}

// reusePID makes the stale files name a live process of the server's account.
func reusePID(t *testing.T, dir string) {
	t.Helper()
	owner, err := clusterOwner(filepath.Join(dir, clusterName))
	must(t, err)
	bystander := exec.Command("sleep", "600")
	isolate(bystander, owner)
	must(t, bystander.Start())
	t.Cleanup(func() { killAndReap(bystander) })
	for _, name := range []string{pidFileName, socketName + ".lock"} {
		path := filepath.Join(dir, clusterName, name)
		text, err := os.ReadFile(path)
		must(t, err)
		_, rest, _ := strings.Cut(string(text), "\n")
		must(t, os.WriteFile(path, []byte(strconv.Itoa(bystander.Process.Pid)+"\n"+rest), 0o600))
	}
}

func TestServerStartedByHandIsLeftAlone(t *testing.T) {
	t.Parallel()
	dir, err := openDataDir(options(seededDir(t)))
	must(t, err)
	byHand, err := prepareCluster(t.Context(), dir, seed.binDir, nil) // holding no lock
	must(t, err)
	server, err := byHand.startServer(t.Context(), dir.join(clusterName))
	must(t, err)
	defer func() { must(t, server.stop()) }()
	must(t, byHand.waitUntilReady(t.Context(), server, dir.join(clusterName)))

	wantStartError(t, options(dir.path), "did not start", strconv.Itoa(server.pid()))
	must(t, ping(t.Context(), dir.join(clusterName)))
}

func TestServerOutlivesTheThreadThatCalledStart(t *testing.T) {
	t.Parallel()
	db := begin(t, func(ctx context.Context, opts Options) (db *DB, err error) {
		returned := make(chan struct{})
		go func() {
			defer close(returned)
			runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
			db, err = Start(ctx, opts)
		}()
		<-returned
		return db, err
	}, options(seededDir(t)))()
	wantValue(t, db, "SELECT count(*) FROM notes", "0")
}

// It is not parallel, since it writes scripts. Their last step never ends, so no interruption is too late.
func TestInterruptedCreationLeavesNothingInTheWay(t *testing.T) {
	dir := emptyDir(t)
	endless := programDir(t, map[string]string{
		"initdb":   `exec '` + seed.binDir + `/initdb' "$@"`,
		"postgres": `[ "$1" != --single ] || exec sleep 600; exec '` + seed.binDir + `/postgres' "$@"`,
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupted := make(chan error, 1)
	go func() {
		_, err := Start(ctx, Options{DataDir: dir, BinDir: endless})
		interrupted <- err
	}()
	eventually(t, "initdb to begin", func() bool { return exists(filepath.Join(dir, stagingName, "PG_VERSION")) })
	cancel()
	if err := <-interrupted; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want context.Canceled", err)
	}
	if exists(filepath.Join(dir, clusterName)) || exists(filepath.Join(dir, stagingName)) {
		t.Error("a half-made cluster was left behind")
	}
}

func TestWatchdogStopsChildWhenItsPipeCloses(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("sleep", "600")
	must(t, cmd.Start())
	defer func() { _ = cmd.Process.Kill() }()
	shell, lifeline, err := startWatchdog(cmd.Process.Pid, syscall.SIGTERM)
	must(t, err)
	defer killAndReap(shell)

	must(t, lifeline.Close()) // as the kernel does when this process dies
	wantError(t, cmd.Wait(), "terminated")
}
