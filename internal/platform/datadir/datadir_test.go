package datadir

import (
	"os"
	"runtime"
	"testing"
)

func TestDefault(t *testing.T) {
	t.Setenv("HOME", "/home/ada")
	fromHome := "/home/ada/.local/share/approvald"
	if runtime.GOOS == "darwin" {
		fromHome = "/home/ada/Library/Application Support/approvald"
	}
	for xdg, want := range map[string]string{"": fromHome, "relative": fromHome, "/data": "/data/approvald"} {
		t.Setenv("XDG_DATA_HOME", xdg)
		if os.Geteuid() == 0 {
			want = "/var/lib/approvald"
		}
		if got, err := Default(); got != want || err != nil {
			t.Errorf("XDG_DATA_HOME=%q: got %q, %v; want %q", xdg, got, err, want)
		}
	}
}
