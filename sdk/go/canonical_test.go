package approvald_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

func TestTheDigestMatchesTheDocumentedVectors(t *testing.T) {
	t.Parallel()
	rows := regexp.MustCompile("(?m)^\\| `(\\{.*)` \\| `.*` \\| `(.*)` \\|\r?$").FindAllSubmatch(must(os.ReadFile("../../docs/reference/receipts.md")), -1)
	if len(rows) < 10 {
		t.Fatalf("found only %d vectors", len(rows))
	}
	for _, row := range rows {
		if got, err := approvald.ArgsDigest(row[1]); got != string(row[2]) {
			t.Errorf("%s: got %s, %v", row[1], got, err)
		}
	}
	for _, document := range []string{"", "{", `{"a":1,"\u0061":1}`, "\"\xed\xa0\x80\"", "1e" + strings.Repeat("1", 1001)} {
		if _, err := approvald.ArgsDigest(json.RawMessage(document)); err == nil {
			t.Errorf("%q was taken", document)
		}
	}
}

func drawJSON(t *rapid.T, depth int) string {
	text := rapid.StringMatching(`"([a/é<😀Ａ퀀\x{2028}\x7f\x{fffd}]|\\["\\/bfnrt]|\\u(00[0-7][0-9aF]|[dD][8b]3d|d[cF]00|e000|FFFD)){0,4}"`)
	var parts []string
	switch rapid.IntRange(0, min(2+2*depth, 4)).Draw(t, "kind") {
	case 0:
		return rapid.SampledFrom([]string{"true", "false", "null"}).Draw(t, "word")
	case 1:
		return rapid.StringMatching(`-?(0|[1-9][019]{0,20})(\.[01]{1,5})?([eE][-+]?[019]{1,22})?`).Draw(t, "number")
	case 2:
		return text.Draw(t, "text")
	case 3:
		for range rapid.IntRange(0, 3).Draw(t, "elements") {
			parts = append(parts, drawJSON(t, depth-1))
		}
		return "[ " + strings.Join(parts, ",\n") + "]"
	}
	for range rapid.IntRange(0, 4).Draw(t, "members") {
		parts = append(parts, text.Draw(t, "key")+": "+drawJSON(t, depth-1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func TestTheDigestMatchesTheServices(t *testing.T) {
	t.Parallel()
	compare := func(t rapid.TB, document string) {
		parsed, serviceErr := rawjson.Parse([]byte(document))
		got, err := approvald.ArgsDigest(json.RawMessage(document))
		if (err == nil) != (serviceErr == nil) || err == nil && got != receipt.ArgsDigest(parsed) {
			t.Fatalf("%s: got %s, %v; the service has %s, %v", document, got, err, parsed.Canonical(), serviceErr)
		}
	}
	for _, depth := range []int{rawjson.MaxDepth, rawjson.MaxDepth + 1} {
		compare(t, strings.Repeat("[", depth)+"1"+strings.Repeat("]", depth))
	}
	rapid.Check(t, func(t *rapid.T) { compare(t, drawJSON(t, 3)) })
}
