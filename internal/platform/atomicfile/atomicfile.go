// Package atomicfile makes a private file that appears whole or not at all, and replaces nothing.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Create has write fill a draft of mode 0600 beside path, and then gives it that name. If the name
// is taken, before or by then, the error is fs.ErrExist.
func Create(path string, write func(draft *os.File) error) error {
	if err := checkFree(path); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()

	if err = write(draft); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	if err := renameIfFree(draft.Name(), path); err != nil {
		return err
	}
	entries, err := os.Open(filepath.Dir(path))
	if err == nil {
		_ = entries.Sync() // Not every system can sync a directory.
		_ = entries.Close()
	}
	return nil
}

// renameIfFree prefers a link, which unlike a rename fails if another process has just taken the
// name. Some file systems, such as exFAT and many mounted buckets, have no links.
func renameIfFree(draft, path string) error {
	if os.Link(draft, path) == nil {
		return nil
	}
	if err := checkFree(path); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func checkFree(path string) error {
	_, err := os.Lstat(path)
	switch {
	case err == nil:
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}
