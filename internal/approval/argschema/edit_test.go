package argschema_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// blamed lists the pointers at which an edit is refused, with a space between.
func blamed(schema, before, edited string) string {
	found, err := new(argschema.Checker).EditViolations(rawjson.Value(schema), rawjson.Value(before), rawjson.Value(edited))
	if err != nil {
		return err.Error()
	}
	var pointers []string
	for _, violation := range found {
		pointers = append(pointers, "#"+violation.Pointer)
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(pointers))), " ")
}

const (
	// In an event, `at` must be a date and a time with a zone, and `n` positive.
	event  = `"properties":{"at":{"type":"string","format":"date-time"},"n":{"type":"integer","minimum":1}}`
	card   = `{"properties":{"kind":{"const":"card"},"at":{"format":"date"},"n":{"minimum":1}},"required":["kind"]}`
	credit = `{"properties":{"kind":{"enum":["credit"]},"at":{"format":"date"}},"required":["kind"]}`
	wire   = `{"properties":{"kind":{"const":"wire"}},"required":["kind","iban"]}`
)

func TestAnEditAnswersOnlyForWhatItChanged(t *testing.T) {
	t.Parallel()
	// Each edit is of the arguments {"a": before}, and maps to where it is refused below "a".
	for name, c := range map[string]struct {
		schema, before string
		edits          map[string]string
	}{
		"a format": {event, `{"at":"soon","n":1}`, map[string]string{
			`{"at":"soon","n":2}`: "", `{"at":"soon","n":0}`: "#/n", `{"at":"later","n":1}`: "#/at", `{"at":"2027-03-01T10:00:00"}`: "#/at",
		}},
		"a local time": {event, `{"at":"2027-03-01T10:00:00","n":1}`, map[string]string{
			`{"at":"2027-03-01T10:00:00","n":2}`: "", `{"at":"2027-03-02T11:30:00.5"}`: "", `{"at":"2027-03-01T10:00:00Z"}`: "",
			`{"at":"2027-02-30T10:00:00"}`: "#/at", `{"at":"noon"}`: "#/at",
		}},
		"the other rules of a local time": {
			`"format":"date-time","pattern":"^2027","not":{"const":"2027-12-25T10:00:00"}`, `"2027-03-01T10:00:00"`,
			map[string]string{`"2027-03-02T10:00:00"`: "", `"1999-03-01T10:00:00"`: "#", `"2027-12-25T10:00:00"`: "#"},
		},
		"a time with a zone": {event, `{"at":"2027-03-01T10:00:00Z"}`, map[string]string{`{"at":"2027-03-01T10:00:00"}`: "#/at"}},
		"a number":           {event, `{"n":-1.0}`, map[string]string{`{"n":-1,"x":1}`: "", `{"n":-2}`: "#/n", `{"n":"-1"}`: "#/n"}},
		"a missing key":      {`"required":["x","y"]`, `{"y":1}`, map[string]string{`{"y":2}`: "", `{}`: "#"}},
		"an extra key": {event + `,"additionalProperties":false`, `{"x":1,"n":1}`, map[string]string{
			`{"x":1,"n":2}`: "", `{"x":2,"n":1}`: "#", `{"x":1,"y":1}`: "#",
		}},
		"a key's name": {`"properties":{"m":{"propertyNames":{"maxLength":1}},"z":{}}`, `{"m":{"xx":1},"z":1}`, map[string]string{
			`{"m":{"xx":2},"z":1}`: "", `{"m":{"xx":1,"yy":1},"z":1}`: "#/m",
		}},
		"an unevaluated key": {`"allOf":[{` + event + `}],"unevaluatedProperties":false`, `{"at":"soon","x":1}`, map[string]string{
			`{"at":"soon","x":1,"n":2}`: "", `{"at":"soon","x":2}`: "#/x", `{"at":"soon","y":1}`: "#/y", `{"at":"soon","n":0}`: "#/n",
		}},
		"a list": {`"items":{` + event + `}`, `[{"at":"soon","n":1},{"at":"later","n":2},{"n":3}]`, map[string]string{
			`[{"n":3},{"at":"later","n":2},{"at":"soon","n":1}]`:             "",
			`[{"at":"later","n":9},{"n":3}]`:                                 "",
			`[{"n":7},{"at":"later","n":8},{"at":"soon","n":9}]`:             "",
			`[{"at":"later","n":0}]`:                                         "#/0/n",
			`[{"at":"soon","n":1},{"at":"later","n":2},{"at":"soon","n":1}]`: "#/2/at",
		}},
		"a list's length": {`"maxItems":1`, `[1,2]`, map[string]string{`[1,3]`: "", `[1,2,3]`: "#"}},
		"duplicates":      {`"uniqueItems":true`, `[1,1,2,3]`, map[string]string{`[4,1,1]`: "", `[1,1,2,2]`: "#", `[1,1,1]`: "#"}},
		"contains": {`"contains":{"properties":{"k":{"const":1}}}`, `[{"k":2,"n":1}]`, map[string]string{
			`[{"k":2,"n":2}]`: "", `[{"k":3,"n":1}]`: "#",
		}},
		"not": {`"not":{"properties":{"n":{"minimum":9}},"required":["x"]}`, `{"n":10,"x":1}`, map[string]string{
			`{"n":10,"x":1,"y":1}`: "", `{"n":11,"x":1}`: "#",
		}},
		"an optional object": {`"anyOf":[{"$ref":"#/definitions/event"},{"type":"null"}]`, `{"at":7,"n":1}`, map[string]string{
			`{"at":7,"n":2}`: "", `null`: "", `{"at":7,"n":0}`: "#/n", `7`: "#",
		}},
		"a tagged union": {`"oneOf":[` + wire + `,` + credit + `,` + card + `]`, `{"kind":"card","at":"soon","n":1}`, map[string]string{
			`{"kind":"card","at":"soon","n":2}`: "", `{"kind":"credit","at":"soon"}`: "",
			`{"kind":"card","at":"soon","n":0}`: "#/n", `{"kind":"wire","at":"soon"}`: "#", `{"kind":"cash","at":"soon"}`: "#/kind",
		}},
		"a union with no tag": {`"anyOf":[{"required":["iban"]},{` + event + `}]`, `{"at":"soon","n":1}`, map[string]string{
			`{"at":"soon","n":2}`: "", `{"at":"soon","n":0}`: "#/n",
		}},
		"variants that overlap": {`"oneOf":[{"required":["x"]},{"required":["y"]}]`, `{"x":1,"y":1}`, map[string]string{
			`{"x":1,"y":1,"z":1}`: "", `{"z":1}`: "#",
		}},
		"a condition": {
			event + `,"if":{"properties":{"big":{"const":true}}},"then":{"properties":{"n":{"minimum":9}}}`, `{"big":false,"n":0}`,
			map[string]string{`{"big":false,"n":0,"x":1}`: "", `{"big":true,"n":0}`: "#/n"},
		},
		"a condition on what was left alone": {
			`"if":{"properties":{"big":{"const":true}}},"then":{"properties":{"n":{"minimum":9}}}`, `{"big":true,"n":9}`,
			map[string]string{`{"big":true,"n":10}`: "", `{"big":true,"n":8}`: "#/n"},
		},
		"dependencies": {`"dependencies":{"x":["y"],"z":{"properties":{"n":{"maximum":0}}}}`, `{"x":1,"n":1}`, map[string]string{
			`{"x":2,"n":1}`: "", `{"x":1,"n":1,"z":1}`: "#/n",
		}},
		"a second key with the same need": {`"dependentRequired":{"x":["y"],"z":["y"]}`, `{"x":1}`, map[string]string{`{"x":1,"z":1}`: "#"}},
	} {
		schema := `{` + draft7 + `,"properties":{"a":{` + c.schema + `}},"definitions":{"event":{"type":"object",` + event + `}}}`
		c.edits[c.before] = ""
		for edited, want := range c.edits {
			want = strings.ReplaceAll(want, "#", "#/a")
			if got := blamed(schema, `{"a":`+c.before+`,"b":1}`, `{"b":2,"a":`+edited+`}`); got != want {
				t.Errorf("%s: %s is refused at %q, want %q", name, edited, got, want)
			}
		}
	}
}

func TestWhatIsTooCostlyToCheckMayBeLeftAlone(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"n":{"minimum":1},"a":{"items":{"type":"integer"},"pattern":"^(?=a)(a+)+$"}}}`
	for _, costly := range []string{list("0", 300_000), "1e999999", `"` + strings.Repeat("a", 80) + `!"`} {
		args := func(n int) string { return fmt.Sprintf(`{"a":%s,"n":%d}`, costly, n) }
		if good, bad := blamed(schema, args(1), args(2)), blamed(schema, args(1), args(0)); good != "" || bad != "#/n" {
			t.Errorf("beside %.20s: got %q and %q", costly, good, bad)
		}
	}
}

func TestEveryRowOfALongListMayBeEdited(t *testing.T) {
	t.Parallel()
	rows := func(n int) string { return `{"a":` + list(fmt.Sprintf(`{"at":"soon","n":%d}`, n), 2000) + `}` }
	if got := blamed(`{`+draft7+`,"properties":{"a":{"items":{`+event+`}}}}`, rows(1), rows(2)); got != "" {
		t.Errorf("refused at %.200s", got)
	}
}

// Each row has its own id and may be invalid. Whatever else moves, only a number made invalid is refused.
func TestRowsAreFollowedThroughAnyReordering(t *testing.T) {
	t.Parallel()
	type row struct {
		ID string `json:"id"`
		At string `json:"at"`
		N  int    `json:"n"`
	}
	const schema = `{` + draft7 + `,"properties":{"a":{"items":{"anyOf":[{"type":"null"},{` + event + `}]}}}}`
	encode := func(rows []row) string {
		encoded, _ := json.Marshal(map[string][]row{"a": rows})
		return string(encoded)
	}
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.IntRange(-1, 2)
		var before []row
		for i := range rapid.IntRange(1, 9).Draw(t, "rows") {
			before = append(before, row{fmt.Sprint(i), fmt.Sprint("day ", i), number.Draw(t, "n")})
		}
		edited := rapid.Permutation(before).Draw(t, "order")[:rapid.IntRange(1, len(before)).Draw(t, "kept")]
		var want []string
		for i, old := range edited {
			if edited[i].N = number.Draw(t, "new n"); edited[i].N != old.N && edited[i].N < 1 {
				want = append(want, fmt.Sprintf("#/a/%d/n", i))
			}
		}
		if got := blamed(schema, encode(before), encode(edited)); got != strings.Join(want, " ") {
			t.Fatalf("%s to %s is refused at %q, want %q", encode(before), encode(edited), got, want)
		}
	})
}
