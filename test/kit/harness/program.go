//go:build e2e

// Package harness runs the built approvald for end-to-end tests, which use it only as its users
// can: by its command line, its HTTP API and its logs.
//
// The program is built once for each test binary, with the race detector if the tests have it.
// APPROVALD_TEST_BINARY names one to use instead.
package harness

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/test/kit/pgtest"
)

var (
	moduleRoot = sync.OnceValues(findModuleRoot)
	program    = sync.OnceValues(buildProgram)
)

// Main runs the package's tests and exits. Call it from TestMain.
func Main(m *testing.M) {
	// These tests mostly wait, so the number of cores is a poor default. -parallel still wins.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	pgtest.Main(m, postgres.Migrate)
}

// Path returns the absolute form of a path in the repository.
func Path(t testing.TB, relative string) string {
	t.Helper()
	root, err := moduleRoot()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(root, relative)
}

// Installed is Path for what the tests' set-up installs. It fails the test if that is missing.
func Installed(t testing.TB, relative string) string {
	t.Helper()
	path := Path(t, relative)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run scripts/install-test-deps.sh", err)
	}
	return path
}

// Node returns the Node.js that scripts/install-test-deps.sh installed, or else the one on PATH.
func Node(t testing.TB) string {
	t.Helper()
	node := Path(t, ".cache/node/bin/node")
	if _, err := os.Stat(node); err != nil {
		return "node"
	}
	return node
}

// Program returns the path of the approvald under test.
func Program(t testing.TB) string {
	t.Helper()
	path, err := program()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func findModuleRoot() (string, error) {
	goMod, err := exec.CommandContext(context.Background(), "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod))), nil
}

func buildProgram() (string, error) {
	if path := os.Getenv("APPROVALD_TEST_BINARY"); path != "" {
		return exec.LookPath(path)
	}
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := dependOnSources(root); err != nil {
		return "", err
	}
	// A lasting path lets the go command skip the link when nothing has changed.
	path := filepath.Join(root, ".cache", "e2e", "approvald")
	if hasRaceDetector() {
		path += "-race"
	}
	// Test binaries run side by side, and one must not rewrite the program while another starts it.
	lock, err := os.Open(filepath.Join(root, "cmd", "approvald"))
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	return path, build(context.Background(), root, path)
}

func build(ctx context.Context, root, path string, flags ...string) error {
	if hasRaceDetector() {
		flags = append(flags, "-race")
	}
	args := slices.Concat([]string{"build", "-buildvcs=false"}, flags, []string{"-o", path, "./cmd/approvald"})
	command := exec.CommandContext(ctx, "go", args...) //nolint:gosec // fixed arguments
	command.Dir = root
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build approvald: %w\n%s", err, output)
	}
	return nil
}

// dependOnSources reads the source directories. go test reuses a pass until something that the
// test itself read has changed, and does not see what child processes read.
func dependOnSources(root string) error {
	for _, dir := range []string{"api", "cmd", "examples", "internal", "migrations", "sdk"} {
		err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")) {
				return filepath.SkipDir
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
