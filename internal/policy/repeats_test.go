package policy

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
)

func TestALimitOnRepeatsIsWordedAsThePolicyWritesIt(t *testing.T) {
	for want, limit := range map[string]Repeats{
		"once within 1h":       {MaxRejections: 1, Within: time.Hour},
		"3 times within 1d30m": {MaxRejections: 3, Within: duration.Day + 30*time.Minute},
	} {
		if got := limit.Describe(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
