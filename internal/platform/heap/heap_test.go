package heap_test

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/platform/heap"
)

// collectUntil waits for the allowance, which is set some time after a collection.
func collectUntil(t *testing.T, what string, reached func(percent uint64) bool) {
	t.Helper()
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); runtime.Gosched() {
		runtime.GC()
		metrics.Read(sample)
		if reached(sample[0].Value.Uint64()) {
			return
		}
	}
	t.Fatalf("%s: the allowance is %d%%", what, sample[0].Value.Uint64())
}

func TestOnlyDataWithPointersEarnsRoomForGarbage(t *testing.T) {
	heap.Pace()
	body := make([]byte, 128<<20)
	collectUntil(t, "with plain bytes", func(percent uint64) bool { return percent < 30 })
	runtime.KeepAlive(body)

	pointers := make([]*int, 8<<20)
	collectUntil(t, "with pointers", func(percent uint64) bool { return percent == 100 })
	runtime.KeepAlive(pointers)
}
