package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

const (
	clusterName = "postgres"
	versionFile = "PG_VERSION"
	// stagingName is where a cluster is built, so that one under clusterName is
	// always complete. It is never served, and so never holds the only copy of anything.
	stagingName = "postgres.new"
)

// cluster is a data directory's PostgreSQL files and the means to run them.
type cluster struct {
	dir     dataDir
	name    string // of its subdirectory
	binDir  string
	account account
	alive   *os.File // processLock, for children to inherit
}

// prepareCluster leaves a cluster ready to start. If there is none it makes one, under stagingName.
func prepareCluster(ctx context.Context, dir dataDir, binDirSetting string, alive *os.File) (cluster, error) {
	c := cluster{dir: dir, name: clusterName, alive: alive}
	version, err := clusterVersion(c.path())
	if err != nil {
		return c, err
	}
	if c.account, err = serverAccount(dir, version != anyVersion); err != nil {
		return c, err
	}
	if c.binDir, err = findBinaries(ctx, searchPath(ctx, binDirSetting), version, c.account); err != nil {
		return c, err
	}
	if version == anyVersion {
		c.name = stagingName
		return c, c.create(ctx)
	}
	return c, removeStalePIDFiles(c.path())
}

func (c cluster) path() string { return c.dir.join(c.name) }

// lacksCluster is false if it cannot tell, since opening the directory then says why.
func lacksCluster(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, clusterName, versionFile))
	return errors.Is(err, fs.ErrNotExist)
}

// Exists reports whether a data directory is seen to hold a database.
func Exists(dataDir string) bool {
	_, err := os.Stat(filepath.Join(dataDir, clusterName, versionFile))
	return err == nil
}

// clusterVersion returns anyVersion if the way is clear for a new cluster.
func clusterVersion(path string) (int, error) {
	file := filepath.Join(path, versionFile)
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		// Rmdir takes away only an empty directory: no file, and no link to a
		// disk that is not mounted.
		if err := syscall.Rmdir(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, fmt.Errorf("%s exists but is not a PostgreSQL cluster (it has no PG_VERSION): "+
				"restore it, or move it away to start afresh", path)
		}
		return anyVersion, nil
	}
	if err != nil {
		return 0, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || version < oldestVersion {
		return 0, fmt.Errorf("%s holds %q, which is not a supported PostgreSQL version", file, text)
	}
	return version, nil
}

func (c cluster) create(ctx context.Context) error {
	c.dir.log.Info("creating the embedded database", "data_dir", c.dir.path, "bin_dir", c.binDir)
	staging := c.dir.join(stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	if err := c.buildStaging(ctx); err != nil {
		return errors.Join(fmt.Errorf("create the database in %s: %w", c.dir.path, err), os.RemoveAll(staging))
	}
	return nil
}

// promote makes a staged cluster the data directory's own. No server may be running on it.
func (c *cluster) promote() error {
	if c.name == clusterName {
		return nil
	}
	if err := os.Rename(c.path(), c.dir.join(clusterName)); err != nil {
		return err
	}
	c.name = clusterName
	return syncDir(c.dir.path)
}

func (c cluster) buildStaging(ctx context.Context) error {
	if err := os.Mkdir(c.dir.join(stagingName), 0o700); err != nil {
		return err
	}
	if err := c.account.give(c.dir.join(stagingName)); err != nil {
		return err
	}
	staging, err := c.reach(ctx, stagingName)
	if err != nil {
		return err
	}
	defer release(staging.handle)

	// Trust is safe because the only way in is a socket in a 0700 directory.
	initdb := c.command("initdb", staging, "--username="+role, "--encoding=UTF8", "--locale=C",
		"--data-checksums", "--auth-local=trust", "--auth-host=reject", "--no-instructions")
	if err := runChild(ctx, initdb, c.dir.log); err != nil {
		return err
	}
	createdb := c.command("postgres", staging, "--single", "-c", "exit_on_error=on", "postgres")
	createdb.Stdin = strings.NewReader("CREATE DATABASE " + database + "\n" +
		// Not on the command line, so that the user can change it.
		"ALTER SYSTEM SET max_connections = 300\n")
	return runChild(ctx, createdb, c.dir.log)
}

// command prepares one of PostgreSQL's programs to work on the cluster in data.
func (c cluster) command(program string, data reachableDir, args ...string) *exec.Cmd {
	cmd := exec.Command(c.program(program), args...)
	isolate(cmd, c.account)
	cmd.Env = append(cmd.Env, "PGDATA="+data.path)
	cmd.ExtraFiles = []*os.File{c.alive, data.handle}
	return cmd
}

func (c cluster) program(name string) string { return filepath.Join(c.binDir, name) }

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
