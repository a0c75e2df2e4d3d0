package rawjson_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func parse(t interface{ Fatalf(string, ...any) }, document string) rawjson.Value {
	value, err := rawjson.Parse([]byte(document))
	if err != nil {
		t.Fatalf("parsing %.200q: %v", document, err)
	}
	return value
}

func TestParseDropsOnlyWhiteSpace(t *testing.T) {
	t.Parallel()
	for document, want := range map[string]string{
		" { \"b\" : 1.0 ,\r\n\t\"a\" : [ 1E+2 , -0 ] } ": `{"b":1.0,"a":[1E+2,-0]}`,
		`[ " a , b ] " , "\"" , "\\" ]`:                  `[" a , b ] ","\"","\\"]`,
		`"\u0000 \ud83d \u00E9 \/"`:                      `"\u0000 \ud83d \u00E9 \/"`,
		"\"<b>&\u2028\"":                                 "\"<b>&\u2028\"",
		`9007199254740993`:                               `9007199254740993`,
		`1e131071`:                                       `1e131071`,
		`{"a":{"a":1},"A":[{"a":1},{"a":2}],"":0}`:       `{"a":{"a":1},"A":[{"a":1},{"a":2}],"":0}`,
		`{"\ud800":1,"\ud801":2,"\ufffd":3}`:             `{"\ud800":1,"\ud801":2,"\ufffd":3}`,
	} {
		if got := parse(t, document); string(got) != want {
			t.Errorf("%q gave %s, want %s", document, got, want)
		}
	}
}

func TestParseRefusesWhatIsNotJSON(t *testing.T) {
	t.Parallel()
	for _, document := range []string{
		``, ` `, `{`, `}`, `[1,]`, `{"a":1,}`, `{'a':1}`, `{a:1}`, `{} {}`, `NaN`, `-Infinity`, `True`, `01`, `+1`, `1.`, `.5`,
		`1e`, `"\x41"`, `"\u12"`, `"\`, "\"a\nb\"", `{} // note`, `{“a”:1}`,
	} {
		if value, err := rawjson.Parse([]byte(document)); err == nil {
			t.Errorf("%q gave %s, want an error", document, value)
		}
	}
}

func TestSyntaxErrorsCountLinesAndCharacters(t *testing.T) {
	t.Parallel()
	_, err := rawjson.Parse([]byte("{\r\n\"注文\": ?}"))
	if err == nil || !strings.HasPrefix(err.Error(), "line 2, column 7: ") {
		t.Errorf("got %v, want line 2, column 7", err)
	}
}

func TestParsePointsAtDuplicateKeys(t *testing.T) {
	t.Parallel()
	for document, want := range map[string]string{
		`{"a":1,"a":1}`:                  "/a",
		`{"a":1,"\u0061":2}`:             "/a",
		`{"":1,"":2}`:                    "/",
		`{"🧾":1,"\ud83e\uddfe":2}`:       "/🧾",
		`[0,{"x/y":[{"~":1,"~":null}]}]`: "/1/x~1y/0/~0",
	} {
		_, err := rawjson.Parse([]byte(document))
		if duplicate, ok := errors.AsType[*rawjson.DuplicateKeyError](err); !ok || duplicate.Pointer != want {
			t.Errorf("%s gave %v, want a duplicate at %s", document, err, want)
		}
	}
}

func TestNestingStopsAt128(t *testing.T) {
	t.Parallel()
	for opener, closer := range map[string]string{`[`: `]`, `{"a":`: `}`} {
		for depth, want := range map[int]error{128: nil, 129: rawjson.ErrTooDeep, 100_000: rawjson.ErrTooDeep} {
			document := strings.Repeat(opener, depth) + `"[[["` + strings.Repeat(closer, depth)
			if _, err := rawjson.Parse([]byte(document)); !errors.Is(err, want) {
				t.Errorf("%d of %s gave %v, want %v", depth, opener, err, want)
			}
		}
	}
}

func TestIntReadsWholeNumbersInAnySpelling(t *testing.T) {
	t.Parallel()
	for literal, want := range map[string]int64{
		"60": 60, "60.0": 60, "6e1": 60, "600E-1": 60, "-0": 0, "0e999999999999999999999": 0,
		"9223372036854775807": 1<<63 - 1, "-9223372036854775808": -1 << 63,
	} {
		if got, ok := parse(t, literal).Int(); !ok || got != want {
			t.Errorf("%s gave %d, %t, want %d", literal, got, ok, want)
		}
	}
	for _, literal := range []string{"0.5", "1e-1", "9223372036854775808", "1e19", "1e999999999999999999999", `"1"`, "null"} {
		if got, ok := parse(t, literal).Int(); ok {
			t.Errorf("%s gave %d, want no number", literal, got)
		}
	}
}
