// Package stats turns sealed events into daily tallies, and tallies into figures and findings. It
// reads only facts, never content, and does no I/O.
package stats

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"time"
)

// Counter is one of a tally's numbers. The values are stored, so they never change.
type Counter uint16

// Each action is counted under exactly one of the first eight, or under Cancelled.
const (
	Allowed Counter = iota
	Denied
	Approved
	Edited
	Rejected
	Responded
	Expired
	Withdrawn
	// AllowedOnTimeout is a part of Allowed.
	AllowedOnTimeout
	TooQuick
	// newTools is how many of the day's tool tallies an agent has started.
	newTools
	// Cancelled is by a person. What the agent cancels is Withdrawn.
	Cancelled
	// SavedByGrants is the part of Allowed that grants approved.
	SavedByGrants

	// From here on, the counters are a histogram of the time to decide.
	firstBucket Counter = 32
)

// The middle of a bucket is within 4.5% of every time in it.
const (
	bucketsPerDoubling = 8
	shortestTime       = time.Millisecond
)

// Tally holds the counters that are not zero.
type Tally map[Counter]int

// Actions is the volume.
func (t Tally) Actions() int { return t[Allowed] + t[Denied] + t.leftToPeople() }

// SavedByRules counts the actions that rules allowed or denied without asking anybody.
func (t Tally) SavedByRules() int { return t.ByRules() - t[AllowedOnTimeout] }

// ByRules counts all that rules decided, which leaves out what grants did.
func (t Tally) ByRules() int { return t[Allowed] + t[Denied] - t[SavedByGrants] }

func (t Tally) leftToPeople() int {
	return t.decidedByPeople() + t[Expired] + t[Cancelled] + t[Withdrawn]
}

func (t Tally) decidedByPeople() int { return t[Approved] + t[Edited] + t[Rejected] + t[Responded] }

// Rate is a counter's share of the actions that no rule or grant decided, or 0 if there are none.
func (t Tally) Rate(counter Counter) float64 {
	return float64(t[counter]) / float64(max(t.leftToPeople(), 1))
}

func bucketOf(took time.Duration) Counter {
	return firstBucket + Counter(bucketsPerDoubling*math.Log2(float64(max(took, shortestTime))/float64(shortestTime)))
}

// Percentile is the time within which so many percent of the timed decisions came, or 0 if there are none.
func (t Tally) Percentile(percent int) time.Duration {
	buckets := slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(c Counter) bool { return c < firstBucket })
	timed := 0
	seen := 0
	for _, bucket := range buckets {
		timed += t[bucket]
	}
	for _, bucket := range buckets {
		seen += t[bucket]
		if 100*seen >= percent*timed {
			return time.Duration(float64(shortestTime) * math.Exp2((float64(bucket-firstBucket)+0.5)/bucketsPerDoubling))
		}
	}
	return 0
}

// Encode gives the stored form: each counter and then its count, as varints.
func (t Tally) Encode() []byte {
	encoded := make([]byte, 0, 3*len(t))
	for counter, count := range t {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, uint64(counter)), uint64(count))
	}
	return encoded
}

var errDamaged = errors.New("a stored tally is damaged; truncate stats_days and stats_cursors to count again")

// AddEncoded adds a stored tally to this one. It keeps counters that only a later release knows.
func (t Tally) AddEncoded(encoded []byte) error {
	for len(encoded) > 0 {
		counter, counterSize := binary.Uvarint(encoded)
		count, countSize := binary.Uvarint(encoded[max(counterSize, 0):])
		if counterSize <= 0 || countSize <= 0 {
			return errDamaged
		}
		t[Counter(counter)] += int(count)
		encoded = encoded[counterSize+countSize:]
	}
	return nil
}
