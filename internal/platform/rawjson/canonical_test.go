package rawjson_test

import (
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Stored digests rest on these spellings.
func TestCanonicalFormIsPinned(t *testing.T) {
	t.Parallel()
	for document, want := range map[string]string{
		`{"b":[true,null,{}],"a":{"z":[],"y":false}}`: `{"a":{"y":false,"z":[]},"b":[true,null,{}]}`,
		`{"🧾":1,"\uff5e":2,"\ud800":3,"a":4,"B":5}`:   `{"B":5,"a":4,"\ud800":3,"～":2,"🧾":1}`,
		`[1.0,4200,0.50,-0.0,-12.5E+1,0e7]`:           `[1,42e2,5e-1,0,-125,0]`,
		`[9007199254740993,1e131071]`:                 `[9007199254740993,1e131071]`,
		`10e999999999999999999999`:                    `1e1000000000000000000000`,
		`0.1e1000000000000000000000`:                  `1e999999999999999999999`,
		`0.1e-999999999999999999999`:                  `1e-1000000000000000000000`,
		`1e+0000000000000000000000002`:                `1e2`,
		`"\u0041\/\u00e9\u000A\u001F\u0022\u005c"`:    `"A/é\n\u001f\"\\"`,
		`"\uD83E\uDDFE \uDDFE\uD83E \uD83E\u0041"`:    `"🧾 \uddfe\ud83e \ud83eA"`,
	} {
		if got := parse(t, document).Canonical(); string(got) != want {
			t.Errorf("%s gave %s, want %s", document, got, want)
		}
	}
}

func TestNearValuesDiffer(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]string{
		{`9007199254740993`, `9007199254740992`}, {`0.1`, `0.10000000000000001`}, {`1e400`, `1e401`}, {`1e-400`, `0`},
		{`1`, `"1"`}, {`[1,2]`, `[2,1]`}, {`{}`, `{"a":null}`}, {`{}`, `[]`}, {`"a"`, `"a\u0000"`},
		{`"\ud800"`, `"\ud801"`}, {`"\ud800"`, `"\ufffd"`}, {`"\ud800"`, `"\\ud800"`}, {`"\u00e9"`, `"e\u0301"`},
	} {
		if rawjson.Equal(parse(t, pair[0]), parse(t, pair[1])) {
			t.Errorf("%s equals %s", pair[0], pair[1])
		}
	}
}
