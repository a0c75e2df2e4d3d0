package gate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// markClaim leaves an empty file to say that a result's review is about to be claimed, and returns its
// path. Should no client hear of that claim, a retry would otherwise take it for the end of the call,
// and run the tool again.
func (o *outbox) markClaim(reviewID string) (marker string) {
	made := os.MkdirAll(o.dir, 0o700)
	file, err := os.CreateTemp(o.dir, reviewID+".*.owed")
	if err != nil {
		o.caller.gate.log.Error("a claim of a result is only in memory", "cause", errors.Join(made, err))
		return ""
	}
	_ = file.Close() // It is empty.
	return file.Name()
}

// claimMarkers returns the markers of a review, from any gate that shares the folder.
func (o *outbox) claimMarkers(reviewID string) (markers []string) {
	files, _ := os.ReadDir(o.dir) // Usually there is no folder.
	for _, file := range files {
		if strings.HasPrefix(file.Name(), reviewID+".") {
			markers = append(markers, filepath.Join(o.dir, file.Name()))
		}
	}
	return markers
}

// takeClaimMarker removes a review's markers, and reports whether this caller was the one to remove the given one.
func (o *outbox) takeClaimMarker(reviewID, marker string) bool {
	if os.Remove(marker) != nil {
		return false
	}
	for _, other := range o.claimMarkers(reviewID) {
		_ = os.Remove(other) // It is of a claim that failed.
	}
	return true
}
