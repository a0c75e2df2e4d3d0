package embedded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The supported major versions. scripts/install-postgres.sh repeats them, and
// the places that searchPath lists.
const (
	oldestVersion = 15
	newestVersion = 18
	anyVersion    = 0
)

var versionOutput = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// searchPath lists the directories that may hold PostgreSQL, best first. A
// setting is the only candidate: falling back would hide a mistake in it.
func searchPath(ctx context.Context, setting string) []string {
	if setting != "" {
		return []string{setting}
	}
	configured, _ := exec.CommandContext(ctx, "pg_config", "--bindir").Output() // Empty if there is no such program.
	dirs := slices.Concat(filepath.SplitList(os.Getenv("PATH")), []string{strings.TrimSpace(string(configured))}, packageDirs())
	return slices.DeleteFunc(dirs, func(dir string) bool {
		return !filepath.IsAbs(dir) || !exists(filepath.Join(dir, "postgres"))
	})
}

// packageDirs lists where package managers put a server without adding it to PATH.
func packageDirs() (dirs []string) {
	for version := newestVersion; version >= oldestVersion; version-- {
		for _, layout := range []string{
			"/usr/lib/postgresql/%d/bin",
			"/usr/pgsql-%d/bin",
			"/opt/homebrew/opt/postgresql@%d/bin",
			"/usr/local/opt/postgresql@%d/bin",
			"/home/linuxbrew/.linuxbrew/opt/postgresql@%d/bin",
			"/Applications/Postgres.app/Contents/Versions/%d/bin",
		} {
			dirs = append(dirs, fmt.Sprintf(layout, version))
		}
	}
	// Where the install script puts conda-forge's build, for root and for other users.
	dirs = append(dirs, "/opt/approvald-postgres/bin")
	if base, err := xdgDataHome(); err == nil {
		dirs = append(dirs, filepath.Join(base, "approvald-postgres", "bin"))
	}
	return dirs
}

// findBinaries returns the first candidate that the account can run and that has
// the needed major version, or any supported one for anyVersion.
func findBinaries(ctx context.Context, candidates []string, needed int, as account) (string, error) {
	var rejected []string
	for _, candidate := range candidates {
		dir, version, err := inspectBinaries(ctx, candidate, as)
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err == nil && suits(version, needed) {
			return dir, nil
		}
		reason := fmt.Sprintf("\n  %s: %v", dir, cmp.Or(err, fmt.Errorf("is version %d", version)))
		if !slices.Contains(rejected, reason) {
			rejected = append(rejected, reason)
		}
	}
	return "", errors.New(missingBinariesMessage(needed) + strings.Join(rejected, ""))
}

func suits(version, needed int) bool {
	if needed != anyVersion {
		return version == needed
	}
	return oldestVersion <= version && version <= newestVersion
}

// inspectBinaries follows a linked postgres home, where its own initdb is.
func inspectBinaries(ctx context.Context, candidate string, as account) (dir string, version int, err error) {
	postgres, err := filepath.Abs(filepath.Join(candidate, "postgres"))
	if err == nil {
		postgres, err = filepath.EvalSymlinks(postgres)
	}
	if err != nil {
		return candidate, 0, errors.New("has no postgres program")
	}
	dir = filepath.Dir(postgres)
	if !exists(filepath.Join(dir, "initdb")) {
		return dir, 0, errors.New("has no initdb program")
	}
	version, err = programVersion(ctx, postgres, as)
	return dir, version, err
}

func programVersion(ctx context.Context, postgres string, as account) (int, error) {
	cmd := exec.CommandContext(ctx, postgres, "--version")
	isolate(cmd, as)
	out, err := cmd.CombinedOutput()
	if errors.Is(err, fs.ErrPermission) {
		return 0, fmt.Errorf("%s may not run it", as)
	}
	if err != nil {
		return 0, fmt.Errorf("does not run: %w %s", err, strings.TrimSpace(string(out)))
	}
	match := versionOutput.FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("reports no version: %q", out)
	}
	return strconv.Atoi(string(match[1]))
}

func missingBinariesMessage(needed int) string {
	problem := fmt.Sprintf("found no PostgreSQL server programs of version %d to %d", oldestVersion, newestVersion)
	apt, brew := "postgresql", newestVersion
	if needed != anyVersion {
		problem = fmt.Sprintf("the existing data needs PostgreSQL %d, which was not found", needed)
		apt, brew = fmt.Sprintf("postgresql-%d", needed), needed
	}
	install := "sudo apt-get install " + apt
	if runtime.GOOS == "darwin" {
		install = fmt.Sprintf("brew install postgresql@%d", brew)
	}
	return fmt.Sprintf("%s: run `%s`, point APPROVALD_POSTGRES_BIN_DIR at its bin directory, "+
		"or set APPROVALD_DATABASE_URL to use another server", problem, install)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
