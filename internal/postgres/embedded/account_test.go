//go:build e2e && (linux || darwin)

package embedded

import (
	"os"
	"testing"
)

func TestNewClusterRunsAsAKnownUnprivilegedAccount(t *testing.T) {
	t.Parallel()
	const unknown = 1<<31 - 7
	for _, dirOwner := range []int{0, unknown, os.Geteuid()} {
		got, err := serverAccount(dataDir{owner: account{uid: dirOwner}}, false)
		must(t, err)
		if got.uid == 0 || got.uid == unknown {
			t.Errorf("in a directory of user %d, the server would run as %s", dirOwner, got)
		}
	}
}
