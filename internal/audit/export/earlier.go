package export

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Earlier is a checkpoint that was kept outside the database. Verify checks its signature.
type Earlier struct{ audit.Checkpoint }

// ReadEarlier reads a checkpoint object, a webhook's body, a bare JWS, or an export. It also reads
// any number of those, one to a line, as a receiver might collect them.
func ReadEarlier(r io.Reader) ([]Earlier, error) {
	in := bufio.NewReaderSize(charset.NewReader(r), bufferSize)
	start, _ := in.Peek(bufferSize) // A failure comes back when the lines are read.
	if document, err := rawjson.Parse(start); err == nil && len(start) < bufferSize {
		earlier, err := decodeEarlier(document) // It may be indented.
		return []Earlier{earlier}, err
	}
	var all []Earlier
	err := eachLine(in, func(number int64, line []byte) error {
		if isBlank(line) || bytes.Contains(line, []byte(`,"prev_hash":`)) {
			return nil
		}
		earlier, err := decodeEarlier(line)
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		all = append(all, earlier)
		return nil
	})
	if err == nil && len(all) == 0 {
		err = errors.New("it has no checkpoint")
	}
	return all, err
}

func decodeEarlier(text []byte) (Earlier, error) {
	text, err := charset.Decode(text)
	if err != nil {
		return Earlier{}, errNotUTF8
	}
	document, err := rawjson.Parse(text)
	if err != nil || document.Kind() != rawjson.Object {
		checkpoint, err := decodeJWS(string(bytes.Trim(text, "\" \t")))
		return Earlier{checkpoint}, err
	}
	if document.Get("type").Text() == audit.CheckpointWebhook {
		document = document.Get("data")
	} else if inner := document.Get("checkpoint"); inner != nil {
		document = inner
	}
	checkpoint, err := decodeCheckpoint(document)
	return Earlier{checkpoint}, err
}

// checkEarlier goes from the oldest, so that a fault can say between which two the change lies.
func (v *verifier) checkEarlier() error {
	last := v.report.Checkpoint
	for _, earlier := range slices.SortedFunc(slices.Values(v.trust.Earlier), func(a, b Earlier) int { return cmp.Compare(a.Seq, b.Seq) }) {
		switch err := checkSignature(earlier.Checkpoint, v.keysFor(earlier)); {
		case err != nil:
			return fmt.Errorf("the earlier checkpoint of seq %d does not hold: %w", earlier.Seq, err)
		case earlier.Workspace != last.Workspace:
			return fmt.Errorf("the earlier checkpoint is of workspace %s, and the export of %s", quote(earlier.Workspace), quote(last.Workspace))
		case earlier.Seq > last.Seq:
			return entryFault(last.Seq+1, fmt.Sprintf(
				"it is missing: an earlier checkpoint is of seq %d, so the log was cut back, unless this export is the older one", earlier.Seq))
		case earlier.Hash != v.hashAt[earlier.Seq]:
			return entryFault(earlier.Seq, fmt.Sprintf(
				"its hash is not the one that an earlier checkpoint signs: the chain was rewritten between seq %d and here",
				min(v.report.Anchored+1, earlier.Seq)))
		}
		v.report.Anchored = earlier.Seq
	}
	return nil
}

func (v *verifier) keysFor(earlier Earlier) []jose.JSONWebKey {
	switch {
	case len(v.trust.Keys) > 0:
		return v.trust.Keys
	case earlier.Key.Key != nil:
		return []jose.JSONWebKey{earlier.Key} // The service may have rotated its key since.
	}
	return []jose.JSONWebKey{v.report.Checkpoint.Key}
}
