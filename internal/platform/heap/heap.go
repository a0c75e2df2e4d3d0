// Package heap keeps large bodies from doubling the process's memory.
//
// Go lets garbage grow to the size of all live data before it collects, so that the work of
// collecting stays in proportion. But that work is only for data with pointers, and a body is plain
// bytes. Leaving those out of the allowance saves memory and costs little. A fixed memory limit
// would not do: a replica with many waiters would collect without pause.
package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// smallHeap is always allowed, so a process with no large body collects as Go would.
	smallHeap    = 24 << 20
	leastPercent = 10
	usualPercent = 100
)

// Pace sets the allowance after each collection, for the life of the process.
func Pace() { paceAfterNext(usualPercent) }

func paceAfterNext(percent int) {
	// Nothing refers to this, so its cleanup follows the next collection.
	runtime.AddCleanup(new([64]byte), adjust, percent)
}

func adjust(current int) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(samples)
	live := max(samples[0].Value.Uint64(), 1)
	withPointers := samples[1].Value.Uint64()
	percent := int(min(max(100*(withPointers+smallHeap)/live, leastPercent), usualPercent))
	if percent != current {
		debug.SetGCPercent(percent)
	}
	paceAfterNext(percent)
}
