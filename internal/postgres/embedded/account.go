package embedded

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"strconv"
)

// account is an operating system user and its group.
type account struct{ uid, gid int }

func isRoot() bool { return os.Geteuid() == 0 }

// serverAccount chooses whom PostgreSQL runs as. That is the caller unless the
// caller is root, which PostgreSQL refuses.
func serverAccount(dir dataDir, clusterExists bool) (account, error) {
	switch {
	case clusterExists:
		return clusterOwner(dir.join(clusterName))
	case !isRoot():
		return account{uid: os.Geteuid(), gid: os.Getegid()}, nil
	case dir.owner.uid != 0 && dir.owner.isKnown():
		return dir.owner, nil
	default:
		return unprivilegedAccount()
	}
}

func clusterOwner(path string) (account, error) {
	info, err := os.Stat(path)
	if err != nil {
		return account{}, err
	}
	owner := ownerOf(info)
	if !isRoot() && owner.uid != os.Geteuid() {
		return account{}, fmt.Errorf("%s belongs to %s: run approvald as that user or as root", path, owner)
	}
	if owner.uid == 0 {
		return account{}, fmt.Errorf("%s belongs to root, and PostgreSQL does not run as root: "+
			"give it to an unprivileged account, as in `chown -R postgres: %q`", path, path)
	}
	return owner, nil
}

func unprivilegedAccount() (account, error) {
	// From the least shared to the most: whoever has the account has the data.
	for _, name := range []string{"approvald", "postgres", "_postgres", "nobody"} {
		u, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.Atoi(u.Uid)
		gid, gidErr := strconv.Atoi(u.Gid)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return account{uid: uid, gid: gid}, nil
		}
	}
	return account{}, errors.New("found no unprivileged account to run PostgreSQL as: " +
		"create one with `useradd --system approvald`, or do not run as root")
}

// isKnown is false for, say, a host's user seen from a container. initdb refuses those.
func (a account) isKnown() bool {
	_, err := user.LookupId(strconv.Itoa(a.uid))
	return err == nil
}

// give hands over a directory that this process has just made.
func (a account) give(path string) error {
	if !isRoot() {
		return nil
	}
	return os.Lchown(path, a.uid, a.gid)
}

func (a account) String() string {
	id := strconv.Itoa(a.uid)
	if u, err := user.LookupId(id); err == nil {
		return "user " + u.Username
	}
	return "user " + id
}
