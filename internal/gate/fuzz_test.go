package gate

import (
	"encoding/json"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A Go upstream ignores letter case, so it must find in the arguments just what a reviewer does.
func FuzzAnUpstreamReadsTheArgumentsThatWereReviewed(f *testing.F) {
	const branch = `{"properties":{"items":{"items":{"$ref":"#/allOf/0"}}},"patternProperties":{"x":{"anyOf":[{"$ref":"#"}]}}}`
	for _, seed := range []string{`{"cents":1}`, `{"cents":1,"Cents":2}`, `{"cent\u017f":2,"items":[{"x":{}}]}`, `null`} {
		f.Add(seed, branch)
	}
	f.Fuzz(func(t *testing.T, raw, branchText string) {
		args, err := rawjson.Parse([]byte(raw))
		if err == nil {
			args, err = readArguments(args)
		}
		branch, branchErr := rawjson.Parse([]byte(branchText))
		if err != nil || branchErr != nil {
			return
		}
		if checkSpelling(args, rawjson.Value(`{"properties":{"cents":{},"kind":{}},"allOf":[`+string(branch)+`]}`)) != nil {
			return
		}
		declared := newShape(branch, branch).declared
		for name := range declared {
			if folded := foldCase(name); folded == "cents" || folded == "kind" {
				return // The tool itself has both spellings.
			}
		}
		var read struct{ Cents, Kind json.RawMessage }
		if err := json.Unmarshal(args, &read); err != nil || string(read.Cents) != string(args.Get("cents")) || string(read.Kind) != string(args.Get("kind")) {
			t.Fatalf("the upstream reads %s and %s, %v", read.Cents, read.Kind, err)
		}
	})
}
