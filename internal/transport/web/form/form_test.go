package form_test

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/test/kit/jsontest"
)

const ampleRoom = 1 << 20

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

func raw(text string) rawjson.Value {
	if text == "" {
		return nil
	}
	return rawjson.Value(text)
}

// submit posts the form as a browser would, with some fields typed over, by label.
func submit(form *form.Form, typed map[string]string) (value rawjson.Value, faults []string) {
	fields, posted := form.Fields, url.Values{}
	if form.Raw != nil {
		fields = append(fields[:len(fields):len(fields)], form.Raw)
	}
	for _, field := range fields {
		text, changed := typed[field.Label]
		if !changed {
			text = field.Text
		}
		posted.Set(field.Name, strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n", "\x00", "\uFFFD").Replace(strings.ToValidUTF8(text, "\uFFFD")))
	}
	form.Fill(posted)
	value, ok := form.Read()
	for _, field := range fields {
		if field.Fault != "" {
			faults = append(faults, field.Label)
		}
	}
	if !ok {
		value = nil
	}
	return value, faults
}

func TestEditingOneFieldLeavesEveryOtherByteAlone(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rest := jsontest.Object(t, 4)(t)
		form := form.New("f", "Arguments", raw(`{"note":"old","rest":`+rest+`}`), nil, ampleRoom)
		if form.Raw == nil {
			return // It has too many fields, and is edited as JSON.
		}
		got, faults := submit(form, map[string]string{"note": "new"})
		if want := `{"note":"new","rest":` + rest + `}`; string(got) != want {
			t.Fatalf("got %s with faults in %v\nwant %s", got, faults, want)
		}
	})
}

func TestRawJSONSurvivesABrowser(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rest := jsontest.Object(t, 4)(t)
		form := form.New("f", "Arguments", raw(`{"note":"old","rest":`+rest+`}`), nil, ampleRoom)
		whole := form.Fields[0]
		if form.Raw != nil {
			whole = form.Raw
		}
		got, _ := submit(form, map[string]string{whole.Label: strings.Replace(whole.Text, `"old"`, `"new"`, 1)})
		if want := raw(`{"note":"new","rest":` + rest + `}`); !rawjson.Equal(got, want) {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestFormsAreRead(t *testing.T) {
	t.Parallel()
	const schema = `{"$defs":{"unit":{"enum":["kg","g"]}},"required":["city"],"properties":{"city":{"type":"string"},` +
		`"count":{"anyOf":[{"type":"integer"},{"type":"null"}]},"unit":{"$ref":"#/$defs/unit"},"rush":{"type":["boolean","null"]},` +
		`"days":{"type":"array","items":{"enum":["mon","tue","wed"]}}}}`
	type typed = map[string]string
	for name, test := range map[string]struct {
		value, schema string
		typed         typed
		want          string
		faults        []string
	}{
		"a string of digits stays a string": {value: `{"zip":"04109"}`, typed: typed{"zip": "4109"}, want: `{"zip":"4109"}`},
		"a big number is exact":             {value: `{"id":1}`, typed: typed{"id": " 9007199254740993 "}, want: `{"id":9007199254740993}`},
		"a number with a separator":         {value: `{"id":1}`, typed: typed{"id": "1,250"}, faults: []string{"id"}},
		"a number emptied":                  {value: `{"id":1}`, typed: typed{"id": ""}, faults: []string{"id"}},
		"a boolean":                         {value: `{"on":true}`, typed: typed{"on": "1"}, want: `{"on":false}`},
		"an option that is not there":       {value: `{"on":true}`, typed: typed{"on": "7"}, faults: []string{"on"}},
		"a nested field":                    {value: `{"a":{"x":1.0,"y":2}}`, typed: typed{"a › y": "3"}, want: `{"a":{"x":1.0,"y":3}}`},
		"line breaks are line feeds":        {value: `{"t":"a\nb"}`, typed: typed{"t": "a\nc"}, want: `{"t":"a\nc"}`},
		"a list is JSON":                    {value: `{"l":[1]}`, typed: typed{"l": "[1, 2]"}, want: `{"l":[1,2]}`},
		"a duplicate key":                   {value: `{"a":1}`, typed: typed{"V as JSON": `{"a":1,"a":2}`}, faults: []string{"V as JSON"}},
		"JSON can remove a key":             {value: `{"a":1,"b":2}`, typed: typed{"V as JSON": `{"a":1}`}, want: `{"a":1}`},
		"a field and the JSON at once":      {value: `{"a":1}`, typed: typed{"a": "2", "V as JSON": `{"a":3}`}, faults: []string{"V as JSON"}},
		"no arguments":                      {value: `{}`, typed: typed{"V": `{"a":1}`}, want: `{"a":1}`},
		"a result that is text":             {value: `"secret"`, typed: typed{"V": "clean"}, want: `"clean"`},
		"a key that only the schema has":    {value: `{"city":"Halle"}`, schema: schema, typed: typed{"count": "2"}, want: `{"city":"Halle","count":2}`},
		"a value outside its enum is kept":  {value: `{"city":"x","unit":"lb"}`, schema: schema, typed: typed{"city": "y"}, want: `{"city":"y","unit":"lb"}`},
		"an answer": {
			schema: schema, typed: typed{"city": "Leipzig", "unit": "1", "rush": "0", "days": "0 2"},
			want: `{"city":"Leipzig","unit":"g","rush":true,"days":["mon","wed"]}`,
		},
		"an answer without a required field": {schema: schema, typed: typed{"count": "1"}, faults: []string{"city"}},
		"an answer that is a number":         {schema: `{"type":"integer"}`, typed: typed{"V": "3"}, want: `3`},
	} {
		got, faults := submit(form.New("f", "V", raw(test.value), raw(test.schema), ampleRoom), test.typed)
		if string(got) != test.want || !reflect.DeepEqual(faults, test.faults) {
			t.Errorf("%s: got %s with faults in %v, want %s with %v", name, got, faults, test.want, test.faults)
		}
	}
}

func TestDiffListsOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	got := slices.Collect(form.Diff(raw(`{"same":"\u0061","gone":1,"n":{"x":1.0,"y":[1]}}`), raw(`{"n":{"y":[1],"x":1},"same":"a","new":null}`)))
	want := []form.Change{
		{Path: []string{"gone"}, Before: raw(`1`)},
		{Path: []string{"n", "x"}, Before: raw(`1.0`), After: raw(`1`)},
		{Path: []string{"new"}, After: raw(`null`)},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSharedNeverSplitsACharacter(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		a, b       string
		start, end int
	}{{"aéz", "aèz", 1, 1}, {"aa", "aaa", 2, 0}, {"é", "ĩ", 0, 0}, {"", "x", 0, 0}} {
		if start, end := form.Shared(test.a, test.b); start != test.start || end != test.end {
			t.Errorf("%q and %q: got %d and %d, want %d and %d", test.a, test.b, start, end, test.start, test.end)
		}
	}
}

func TestAFormReadsOlderAndOtherSpellingsOfASchema(t *testing.T) {
	const schema = `{"properties":{"n":{"type":"INTEGER","required":true},"size":{"enum":["s"],"nullable":true}}}`
	if _, faults := submit(form.New("f", "V", nil, raw(schema), ampleRoom), nil); !slices.Equal(faults, []string{"n"}) {
		t.Errorf("left empty, the faults are in %v", faults)
	}
	made := form.New("f", "V", nil, raw(schema), ampleRoom)
	if got, _ := submit(made, map[string]string{"n": "7", "size": "1"}); string(got) != `{"n":7,"size":null}` || made.Fields[0].Kind != form.Number {
		t.Errorf("got %s, from a field of the kind %s", got, made.Fields[0].Kind)
	}
}
