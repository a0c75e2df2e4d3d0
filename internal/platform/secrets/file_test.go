package secrets_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/platform/secrets"
)

func TestRacingFirstStartsAgreeOnOnePrivateKeyFile(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "new", "data")
	fingerprints := make([][]byte, 16)
	var starts sync.WaitGroup
	for i := range fingerprints {
		starts.Go(func() {
			if box, err := secrets.FromFile(dir); err != nil {
				t.Error(err)
			} else {
				fingerprints[i] = box.Fingerprint()
			}
		})
	}
	starts.Wait()

	path := filepath.Join(dir, secrets.FileName)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// The file's text also works as the setting, which is how a second machine gets the key.
	for _, fingerprint := range fingerprints {
		if !bytes.Equal(fingerprint, fromKey(t, string(text)).Fingerprint()) {
			t.Fatal("a start got a key that is not the file's")
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the directory holds %v", entries)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestADamagedKeyFileIsNamedAndNeverReplaced(t *testing.T) {
	t.Parallel()
	for _, damaged := range []string{"", "5a5a"} {
		path := filepath.Join(t.TempDir(), secrets.FileName)
		if err := os.WriteFile(path, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := secrets.FromFile(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v", err)
		}
		if text, _ := os.ReadFile(path); string(text) != damaged {
			t.Errorf("the file now holds %q", text)
		}
	}
}

func TestAnUnusableDataDirectoryNamesBothSettings(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := secrets.FromFile(file)
	if err == nil || !strings.Contains(err.Error(), "APPROVALD_DATA_DIR") || !strings.Contains(err.Error(), "APPROVALD_SECRETS_KEY") {
		t.Errorf("got %v", err)
	}
}
