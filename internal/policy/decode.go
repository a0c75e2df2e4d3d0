package policy

import (
	"bytes"
	"errors"

	"github.com/approvald/approvald/internal/platform/charset"
)

// Decode returns a document as UTF-8 text without a byte-order mark, which is how it is stored.
func Decode(document []byte) (string, error) {
	// UTF-16 takes up to twice the room.
	if len(document) > 2*MaxDocumentBytes+len(charset.Mark) {
		return "", tooLarge()
	}
	text, err := charset.Decode(document)
	if bad, ok := errors.AsType[*charset.Error](err); ok {
		return "", documentFault(bad.Line, "column %d is not UTF-8 text, or is a NUL; save the document as UTF-8", bad.Column)
	}
	text = bytes.TrimLeft(text, charset.Mark) // Some tools add a mark to a file that has one.
	if len(text) > MaxDocumentBytes {
		return "", tooLarge()
	}
	return string(text), nil
}

func tooLarge() error { return documentFault(1, "the document is larger than the limit of 1 MiB") }

// documentFault is a fault that keeps the document from being read at all.
func documentFault(line int, format string, args ...any) error {
	var r reader
	r.fault(line, "", format, args...)
	return r.err()
}

// err returns the faults. Each names its line, so none needs "the body" before it.
func (r *reader) err() error { return r.faults.About("") }
