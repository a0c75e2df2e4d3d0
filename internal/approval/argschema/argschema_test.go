package argschema_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`

func check(schema string) error { return new(argschema.Checker).Check(rawjson.Value(schema)) }

func violations(schema, args string) (pointers []string, err error) {
	found, err := new(argschema.Checker).Violations(rawjson.Value(schema), rawjson.Value(args))
	for _, violation := range found {
		pointers = append(pointers, violation.Pointer)
	}
	return slices.Compact(slices.Sorted(slices.Values(pointers))), err
}

func TestViolationsPointIntoTheArguments(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ property, good, bad, pointer string }{
		{`{"type":"integer"}`, `1.0`, `1.5`, "/a"},
		{`{"maximum":9007199254740992}`, `9007199254740992`, `9007199254740993`, "/a"},
		{`{"multipleOf":0.01}`, `19.99`, `19.999`, "/a"},
		{`{"const":9007199254740993}`, `9007199254740993`, `9007199254740992`, "/a"},
		{`{"type":"string","enum":["x","y"]}`, `"y"`, `"z"`, "/a"},
		{`{"not":{"enum":[1]}}`, `2`, `1`, "/a"},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `null`, `1`, "/a"},
		{`{"items":{"properties":{"x/y":{"type":"string"}}}}`, `[{"x/y":""}]`, `[{},{"x/y":1}]`, "/a/1/x~1y"},
		{`{"type":"object","allOf":[{"properties":{"x":{}}}],"unevaluatedProperties":false}`, `{"x":1}`, `{"x":1,"y":1}`, "/a/y"},
		{`{"type":"object","properties":{"next":{"$ref":"#/properties/a"}}}`, `{"next":{}}`, `{"next":{"next":1}}`, "/a/next/next"},
		{`{"pattern":"^A-\\d+$"}`, `"A-1"`, `"A-1\n"`, "/a"},
		{`{"pattern":"^(?!\\.)(?!.*\\.\\.)[a-z.]+$"}`, `"a.b"`, `"a..b"`, "/a"},
		{`{"pattern":"^(?!\\.)[a-z.]+$"}`, `"a.b"`, `"a.b\n"`, "/a"},
		{`{"pattern":"^\\p{L}+$"}`, `"Zoë"`, `"Zo3"`, "/a"},
		{`{"pattern":"^[\\u0041-\\u005A]$"}`, `"Q"`, `"q"`, "/a"},
		{`{"$id":"urn:example:old",` + draft7 + `,"format":"date"}`, `"2030-01-31"`, `"31/01/2030"`, "/a"},
	} {
		schema := `{"properties":{"a":` + c.property + `}}`
		if got, err := violations(schema, `{"a":`+c.good+`}`); got != nil || err != nil {
			t.Errorf("%s refuses %s: %v, %v", c.property, c.good, got, err)
		}
		if got, err := violations(schema, `{"a":`+c.bad+`}`); !slices.Equal(got, []string{c.pointer}) || err != nil {
			t.Errorf("%s with %s gave %v, %v, want %s", c.property, c.bad, got, err, c.pointer)
		}
	}
}

func TestAnExclusiveBoundSaysWhichSideItWants(t *testing.T) {
	t.Parallel()
	for keyword, want := range map[string]string{"exclusiveMinimum": "got 0, want more than 0", "exclusiveMaximum": "got 0, want less than 0"} {
		found, err := new(argschema.Checker).Violations(rawjson.Value(`{"`+keyword+`":0}`), rawjson.Value(`0`))
		if err != nil || len(found) != 1 || !strings.HasSuffix(found[0].Detail, want) {
			t.Errorf("%s gave %v, %v", keyword, found, err)
		}
	}
}

func TestMalformedSchemasAreRefused(t *testing.T) {
	t.Parallel()
	for _, schema := range []string{
		`{"type":"int"}`, `{"required":"a"}`, `{"pattern":"("}`, `{"multipleOf":0}`, `{"$ref":"#/$defs/missing"}`, `{"$ref":7}`,
		`{"$ref":"%"}`, `{"definitions":{"a":{"multipleOf":0}}}`, `{"dependencies":{"a":{"type":"int"}}}`, `{"items":[7]}`,
		`{"$schema":7}`, `{"description":"` + strings.Repeat("x", argschema.MaxBytes) + `"}`,
	} {
		if check(schema) == nil {
			t.Errorf("accepted %.80s", schema)
		}
	}
}

func TestReferencesNeverLeaveTheSchema(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	host := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a reference was fetched") }))
	defer host.Close()

	for _, target := range []string{"file://" + file, file, "schema.json", host.URL + "/schema.json"} {
		for _, form := range []string{`{"$ref":%q}`, `{"$dynamicRef":%q}`, `{"$schema":%q}`, `{"$id":%q,"items":{"$ref":"sibling.json"}}`} {
			if schema := fmt.Sprintf(form, target); check(schema) == nil {
				t.Errorf("accepted %s", schema)
			}
		}
	}
}

func TestHugeNumbersAreNeverExpanded(t *testing.T) {
	t.Parallel()
	for _, number := range []string{"1e999999999", "1E-999999999", "1e99999999999999999999999", strings.Repeat("9", 5000)} {
		if check(`{"maximum":`+number+`}`) == nil {
			t.Errorf("accepted a schema with %.30s", number)
		}
		if _, err := violations(`{"properties":{"a":{"multipleOf":7}}}`, `{"a":`+number+`}`); err == nil {
			t.Errorf("checked arguments with %.30s", number)
		}
	}
	if got, err := violations(`{"properties":{"a":{"maximum":1.7976931348623157e308}}}`, `{"a":5e-324,"b":"1e999999999"}`); got != nil || err != nil {
		t.Errorf("a float64's extremes gave %v, %v", got, err)
	}
}
