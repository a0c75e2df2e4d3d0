package argschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// doubling applies its last definition 2^60 times. In step, NEXT stands for the next definition.
func doubling(top, step, last string) string {
	var definitions strings.Builder
	for i := range 60 {
		fmt.Fprintf(&definitions, `"%d":%s,`, i, strings.ReplaceAll(step, "NEXT", fmt.Sprintf(`{"$ref":"#/definitions/%d"}`, i+1)))
	}
	return fmt.Sprintf(`{%s,"definitions":{%s"60":%s}}`, top, definitions.String(), last)
}

func list(item string, count int) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

// Unchecked, each of these would run for many minutes or more, so ending at all is the test. None may pass the arguments.
func TestRunawayChecksAreStopped(t *testing.T) {
	t.Parallel()
	const first = `{"$ref":"#/definitions/0"}`
	const apply, negate = `"allOf":[` + first + `]`, `"not":` + first
	const partialDraft = `"$schema":"https://json-schema.org/draft/2020-12/meta/applicator",`
	for name, c := range map[string]struct{ schema, args string }{
		"references that pass":  {doubling(apply, `{"allOf":[NEXT,NEXT]}`, `{}`), `{}`},
		"references that fail":  {doubling(apply, `{"anyOf":[NEXT,NEXT]}`, `false`), `{}`},
		"references in draft 7": {doubling(draft7+","+apply, `{"allOf":[NEXT,NEXT]}`, `{}`), `{}`},
		"part of a draft":       {doubling(partialDraft+apply, `{"allOf":[NEXT,NEXT]}`, `{}`), `{}`},
		"failures under not":    {doubling(negate, `{"dependentSchemas":{"a":NEXT,"b":NEXT}}`, `false`), `{"a":1,"b":1}`},
		"backtracking pattern":  {`{"properties":{"a":{"not":{"pattern":"^(?=a)(a+)+$"}}}}`, `{"a":"` + strings.Repeat("a", 80) + `!"}`},
		"long pattern on long text": {
			`{"properties":{"a":{"pattern":"` + strings.Repeat("[ab]{1000}", 50) + `c"}}}`, `{"a":"` + strings.Repeat("a", 4<<20) + `"}`,
		},
		"long enum on long list": {`{"properties":{"a":{"items":{"enum":` + list("1", 30_000) + `}}}}`, `{"a":` + list("2", 200_000) + `}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got, err := violations(c.schema, c.args); err == nil || !strings.Contains(err.Error(), "too much work") {
				t.Errorf("got %v, %v, want the check to be stopped", got, err)
			}
		})
	}
}

func TestReferenceLoopsPassNothing(t *testing.T) {
	t.Parallel()
	if got, err := violations(`{"$ref":"#"}`, `{}`); got == nil && err == nil {
		t.Error("the arguments passed")
	}
}

func TestLargeOrdinaryArgumentsFitTheBudget(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"rows":{"items":{"type":"object","properties":{"id":{"type":"string","pattern":"^A-\\d+$"}}}}}}`
	if got, err := violations(schema, `{"rows":`+list(`{"id":"A-1"}`, 2000)+`}`); got != nil || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

// Each is refused by its price, before the work is done.
func TestCostlyPatternsAndWideValuesAreRefused(t *testing.T) {
	t.Parallel()
	ofA := func(keywords string) string { return `{` + draft7 + `,"properties":{"a":{` + keywords + `}}}` }
	pattern := func(source string) string { return ofA(`"pattern":"` + source + `"`) }
	const tooMuch, wideRange = "too much work", "[B-\U0001E942]"
	for name, c := range map[string]struct{ schema, a, want string }{
		"repeats":                  {pattern(strings.Repeat("a{1000}", 3000)), `"b"`, tooMuch},
		"Unicode classes":          {pattern(strings.Repeat(`\\pL`, 1001)), `"b"`, tooMuch},
		"folded ranges":            {pattern("(?i)" + strings.Repeat(wideRange, 201)), `"b"`, tooMuch},
		"groups with look-ahead":   {pattern("(?=a)" + strings.Repeat("()", 64)), `"b"`, "at most 64"},
		"an argument as a pattern": {ofA(`"format":"regex"`), `"` + strings.Repeat("a", argschema.MaxBytes+1) + `"`, tooMuch},
		"subschemas":               {`{"allOf":` + list("{}", 4096) + `}`, `0`, "limit is 4096"},
		"long pointers":            {`{"properties":{"` + strings.Repeat("k", 30_000) + `":{"allOf":` + list("{}", 2500) + `}}}`, `0`, tooMuch},
		"boolean subschemas":       {`{"allOf":` + list("true", 4096) + `}`, `0`, "limit is 4096"},
		"an error for each item":   {ofA(`"items":false`), list("0", 400_000), tooMuch},
		"unique items":             {ofA(`"uniqueItems":true`), list("0", 200_000), tooMuch},
	} {
		if got, err := violations(c.schema, `{"a":`+c.a+`}`); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, %v, want %q", name, got, err, c.want)
		}
	}
}

func TestTheLargestSchemaFitsTheBudget(t *testing.T) {
	t.Parallel()
	if got, err := violations(`{"items":{"allOf":`+list(`{"minimum":1}`, 4094)+`}}`, `[1,0]`); len(got) != 1 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAValueTooLargeToDecodeIsRefusedUnlessLeftAlone(t *testing.T) {
	t.Parallel()
	const schema = `{"properties":{"n":{"maximum":5}}}`
	args := func(n, first string) rawjson.Value {
		return rawjson.Value(`{"n":` + n + `,"rows":[` + first + strings.Repeat(`,{}`, 110_000) + `]}`)
	}
	if found, err := new(argschema.Checker).EditViolations(rawjson.Value(schema), args("1", "0"), args("9", "0")); err != nil || len(found) != 1 {
		t.Errorf("beside the list, got %v and %v", found, err)
	}
	if _, err := new(argschema.Checker).EditViolations(rawjson.Value(schema), args("1", "0"), args("1", "1")); err == nil {
		t.Error("the list was decoded")
	}
}
