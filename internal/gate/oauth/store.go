package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/approvald/approvald/internal/gate/config"
)

const (
	// lockPatience outlasts another process's refresh.
	lockPatience = 2 * requestTimeout
	lockInterval = 20 * time.Millisecond
)

// store is the file of one upstream's login, which all of a user's gates share.
type store struct{ dir, name string }

// storeOf names the file by whom its tokens are for, so that a changed url finds none.
func storeOf(settings *config.Config, upstream config.Upstream) (store, error) {
	dir, err := settings.StatePath("logins")
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", upstream.Name, upstream.URL, upstream.OAuth.ClientID))
	return store{dir: dir, name: fmt.Sprintf("%s-%x.json", upstream.Name, digest[:16])}, err
}

func (s store) path() string { return filepath.Join(s.dir, s.name) }

// load takes no lock, since the file is only ever replaced whole.
func (s store) load() (*grant, error) {
	file, err := os.OpenInRoot(s.dir, s.name) // On Windows, os.Open would block that replacement.
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("none is stored in %s", s.dir)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	var stored grant
	if json.Unmarshal(content, &stored) != nil || stored.AccessToken == "" {
		return nil, fmt.Errorf("%s is damaged", s.path())
	}
	return &stored, nil
}

// prepare makes the folder, or closes one that was made by hand.
func (s store) prepare() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return os.Chmod(s.dir, 0o700)
}

// lock keeps other processes from refreshing or saving. The system releases it if this one dies.
func (s store) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(s.path() + ".lock")
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// save needs the lock.
func (s store) save(g *grant) error {
	dir, err := os.OpenRoot(s.dir)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	draftName := s.name + ".partial"
	_ = dir.Remove(draftName) // A crash may have left one.
	draft, err := dir.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(draft).Encode(g), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return dir.Rename(draftName, s.name)
}
