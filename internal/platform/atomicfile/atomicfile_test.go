package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func wantOnly(t *testing.T, path, content string) {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Dir(path))
	if got, err := os.ReadFile(path); err != nil || string(got) != content || len(entries) != 1 {
		t.Errorf("got %q (%v) among %v, want only %q", got, err, entries, content)
	}
}

func TestAFileAppearsOnlyOnceItIsWholeAndIsPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := Create(path, func(draft *os.File) error {
		if _, err := os.Stat(path); err == nil {
			t.Error("the file was there before it was written")
		}
		_, err := draft.WriteString("whole")
		return err
	}); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, path, "whole")
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestAFailureLeavesNothing(t *testing.T) {
	dir, full := t.TempDir(), errors.New("the disk is full")
	err := Create(filepath.Join(dir, "notes"), func(*os.File) error { return full })
	if entries, _ := os.ReadDir(dir); !errors.Is(err, full) || len(entries) > 0 {
		t.Errorf("got %v, and the files %v", err, entries)
	}
}

func TestANameTakenMeanwhileOrBeforeIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	for _, theirs := range []string{"meanwhile", "not reached"} {
		err := Create(path, func(*os.File) error { return os.WriteFile(path, []byte(theirs), 0o600) })
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v", err)
		}
		wantOnly(t, path, "meanwhile")
	}
}
