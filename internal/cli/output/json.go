package output

import (
	"io"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// JSON prints v, indented. A json.RawMessage in it keeps its key order, its numbers' spelling and
// its lone surrogates. Hidden characters are written as \u escapes.
func JSON(w io.Writer, v any) error {
	if err := JSONValue(w, v); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

// JSONValue is JSON without the last line break.
func JSONValue(w io.Writer, v any) error {
	document, err := rawjson.Marshal(v)
	if err != nil {
		return err
	}
	return display.Whole(document).WriteSource(w)
}
