package gate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// owe leaves a note that a review is about to be claimed, and returns its path. Should no client hear of that
// claim, a retry would otherwise take it for the end of the call, and run the tool again.
func (o *outbox) owe(reviewID string) (note string) {
	made := os.MkdirAll(o.dir, 0o700)
	file, err := os.CreateTemp(o.dir, reviewID+".*.owed")
	if err != nil {
		o.caller.gate.log.Error("a claim of a result is only in memory", "cause", errors.Join(made, err))
		return ""
	}
	_ = file.Close() // It is empty.
	return file.Name()
}

// owed returns the notes of a review, from any gate that shares the folder.
func (o *outbox) owed(reviewID string) (notes []string) {
	files, _ := os.ReadDir(o.dir) // Usually there is no folder.
	for _, file := range files {
		if strings.HasPrefix(file.Name(), reviewID+".") {
			notes = append(notes, filepath.Join(o.dir, file.Name()))
		}
	}
	return notes
}

// settle removes a review's notes, and reports whether this caller was the one to remove the given one.
func (o *outbox) settle(reviewID, note string) bool {
	if os.Remove(note) != nil {
		return false
	}
	for _, other := range o.owed(reviewID) {
		_ = os.Remove(other) // It is of a claim that failed.
	}
	return true
}
