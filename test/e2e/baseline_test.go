//go:build e2e

package e2e

import (
	"flag"
	"testing"

	"github.com/approvald/approvald/internal/platform/version"
	"github.com/approvald/approvald/test/baseline"
	"github.com/approvald/approvald/test/kit/harness"
)

var keepBaseline = flag.Bool("keep-baseline", false, "record into test/baseline/releases, as `make baseline` does")

// It always runs, so that a new table is added to the story along with its migration.
func TestRecordingABaselineFillsEveryTable(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if *keepBaseline {
		dir = harness.Path(t, "test/baseline/releases/"+version.Number())
	}
	baseline.Baseline(dir).Record(t)
}

func TestReleasedBaselinesAreKept(t *testing.T) {
	t.Parallel()
	for _, release := range baseline.Released(t) {
		for name, check := range map[string]func(*testing.T){
			"lists": release.CheckLists, "data is whole": release.CheckDataIsWhole, "work goes on": release.CheckWorkGoesOn,
			"the backup restores": release.CheckBackupRestores,
		} {
			t.Run(release.Version()+"/"+name, func(t *testing.T) {
				t.Parallel()
				check(t)
			})
		}
	}
}
