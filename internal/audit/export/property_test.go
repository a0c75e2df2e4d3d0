package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/test/kit/jsontest"
)

// drawLog has awkward content and names. Its details have no second spelling within one edit,
// which would be the same value and so would rightly verify.
func drawLog(t *rapid.T) *testLog {
	log := newLog()
	for range rapid.IntRange(2, 6).Draw(t, "entries") {
		body := ""
		if rapid.Bool().Draw(t, "has content") {
			body = jsontest.Object(t, 3)(t)
		}
		log.add("approval.created", strings.ReplaceAll(rapid.String().Draw(t, "subject"), "\n", ""), `{"version":1}`, body)
		if body != "" && rapid.Bool().Draw(t, "erased") {
			log.erase(len(log.entries))
		}
	}
	return log
}

// mutate returns the changed lines, and the number of the first that differs.
func mutate(t *rapid.T, lines []string) ([]string, int) {
	at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
	line := lines[at]
	offset := rapid.IntRange(0, len(line)-1).Draw(t, "offset")
	stray := string([]byte{rapid.Byte().Draw(t, "byte")})
	switch rapid.SampledFrom([]string{"replace", "insert", "delete", "remove", "repeat", "swap", "cut"}).Draw(t, "mutation") {
	case "replace":
		lines[at] = line[:offset] + string([]byte{line[offset] ^ max(stray[0], 1)}) + line[offset+1:]
	case "insert":
		lines[at] = line[:offset] + stray + line[offset:]
	case "delete":
		lines[at] = line[:offset] + line[offset+1:]
	case "remove":
		lines = slices.Delete(lines, at, at+1)
	case "repeat":
		return slices.Insert(lines, at, line), at + 2
	case "swap":
		other := (at + rapid.IntRange(1, len(lines)-1).Draw(t, "distance")) % len(lines)
		lines[at], lines[other] = lines[other], line
		at = min(at, other)
	case "cut":
		lines = append(lines[:at], line[:offset])
	}
	return lines, at + 1
}

func TestAnySingleMutationFailsAtItsLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := drawLog(t).export()
		if _, err := verifySmall(file, trusting(testKey(1))); err != nil {
			t.Fatalf("before any mutation: %v", err)
		}
		for range 10 {
			lines, first := mutate(t, splitLines(file))
			_, err := verifySmall(joinLines(lines), Trust{})
			if fault, ok := errors.AsType[*Fault](err); err == nil || ok && fault.Line != int64(first) {
				t.Fatalf("got %v, want a fault on line %d of\n%s", err, first, joinLines(lines))
			}
		}
	})
}

// The lowest bit reaches the spare bits of base64, and the sixth reaches letter case.
func TestNoByteOfAnExportCanChange(t *testing.T) {
	log := newLog()
	log.add("approval.created", "apr_1", `{"version":1}`, `{"args":{}}`)
	file := []byte(log.export())
	for at := range file {
		for _, bits := range []byte{0x01, 0x03, 0x20} {
			changed := bytes.Clone(file)
			changed[at] ^= bits
			if _, err := verifySmall(string(changed), Trust{}); err == nil {
				t.Errorf("byte %d can change from %q to %q", at, file[at], changed[at])
			}
		}
	}
}

func TestTheScannerAgreesWithEncodingJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		valid := `{"a long key of plain text":` + jsontest.Any(t, 3)(t) + "}"
		for range 50 {
			at := rapid.IntRange(0, len(valid)-1).Draw(t, "offset")
			stray := rapid.SampledFrom(append(strings.Split("{}[]\",:\\-+.0eEu \n\x00\x1fé", ""), "", "\xff")).Draw(t, "stray")
			text := []byte(valid[:at] + stray + valid[at+rapid.IntRange(0, 1).Draw(t, "replaced"):])
			var compact bytes.Buffer
			want := json.Compact(&compact, text) == nil && compact.Len() == len(text) && text[0] == '{' && utf8.Valid(text)
			if got := isCompactObject(text); got != want {
				t.Fatalf("%q: got %t", text, got)
			}
		}
	})
}
