package argschema_test

import (
	"slices"
	"strconv"
	"testing"
)

// wantChecked puts a schema at "a", under each way of naming a draft or none.
func wantChecked(t *testing.T, property, good, bad string) {
	t.Helper()
	for _, dialect := range []string{
		`null`, `"http://json-schema.org/draft-03/schema#"`, `"http://json-schema.org/draft-04/schema#"`, `"https://json-schema.org/draft-07/schema"`,
		`"https://json-schema.org/draft/2019-09/schema#"`, `"https://json-schema.org/draft/2020-12/schema"`, `"http://json-schema.org/schema#"`,
		`"json-schema.org/draft/draft-07/schema/"`, `"https://spec.openapis.org/oas/3.1/dialect/base"`,
	} {
		schema := `{"$schema":` + dialect + `,"properties":{"a":` + property + `}}`
		if got, err := violations(schema, `{"a":`+good+`}`); got != nil || err != nil {
			t.Errorf("%s refuses %s: %v, %v", schema, good, got, err)
			return
		}
		if got, err := violations(schema, `{"a":`+bad+`}`); got == nil || err != nil {
			t.Errorf("%s with %s gave %v, %v, want a violation", schema, bad, got, err)
			return
		}
	}
}

func TestKeywordsOfEveryDraftAreApplied(t *testing.T) {
	t.Parallel()
	const text = `{"type":"string"}`
	for _, c := range []struct{ property, good, bad string }{
		// zod-to-json-schema and zod 4, for OpenAPI 3.0 and draft 4.
		{`{"type":"number","exclusiveMinimum":true,"minimum":0}`, `0.1`, `0`},
		{`{"exclusiveMaximum":false,"maximum":5,"exclusiveMinimum":true}`, `5`, `6`},
		{`{"exclusiveMaximum":true,"maximum":5,"exclusiveMinimum":0}`, `4`, `5`},
		{`{"type":"string","enum":["x"],"nullable":true}`, `null`, `"y"`},
		{`{"const":"x","x-nullable":true}`, `null`, `"y"`},
		{`{"anyOf":[` + text + `,{"type":"number"}],"nullable":true}`, `null`, `true`},
		{`{"oneOf":[{"type":"string","nullable":true},{"type":"number"}],"nullable":true}`, `null`, `true`},
		{`{"allOf":[{"$ref":"#/properties/a/definitions/t"}],"nullable":true,"definitions":{"t":` + text + `}}`, `null`, `1`},
		{`{"type":"string","nullable":false}`, `""`, `null`},
		// Tuples, which Pydantic 1 writes this way with no $schema, and pointers into them.
		{`{"items":[` + text + `,{"type":"integer"}],"minItems":2}`, `["",1,true]`, `["",""]`},
		{`{"items":[` + text + `],"additionalItems":false}`, `[""]`, `["",""]`},
		{`{"items":` + text + `,"additionalItems":false}`, `["",""]`, `[1]`},
		{`{"prefixItems":[` + text + `],"items":false}`, `[""]`, `["",""]`},
		{`{"items":[],"maxItems":0}`, `[]`, `[1]`},
		{`{"items":{"anyOf":[]}}`, `[]`, `[1]`},
		{`{"items":[` + text + `,{"$ref":"#/properties/a/items/0"}]}`, `["",""]`, `["",1]`},
		{`{"items":[{"$ref":"#/properties/a/additionalItems"}],"additionalItems":` + text + `}`, `[""]`, `[1]`},
		{`{"items":[` + text + `,{"$ref":"1/0"}]}`, `["",""]`, `["",1]`},
		{`{"properties":{"5% é":` + text + `,"y":{"$ref":"#/properties/a/properties/5% é"}}}`, `{"y":""}`, `{"y":1}`},
		{`{"$ref":"#/properties/a/components/schemas/n","components":{"schemas":{"n":{"minimum":0,"exclusiveMinimum":true}}}}`, `1`, `0`},
		{`{"$ref":"#/properties/a/$defs/t","nullable":true,"$defs":{"t":` + text + `}}`, `null`, `1`},
		{`{"dependencies":{"x":["y"]}}`, `{"x":1,"y":1}`, `{"x":1}`},
		{`{"dependencies":{"x":{"required":["y"]}}}`, `{"x":1,"y":1}`, `{"x":1}`},
		// Ids: as labels, as targets, and repeated by TypeBox.
		{`{"id":"My Thing","items":{"$ref":"#/properties/a/$defs/t"},"$defs":{"t":` + text + `}}`, `[""]`, `[1]`},
		{`{"$id":"#/properties/a","type":"string"}`, `""`, `1`},
		{`{"items":[{"id":"#t","type":"string"},{"$ref":"#t"}]}`, `["",""]`, `["",1]`},
		{`{"id":"urn:jsonschema:Node","type":"array","items":{"$ref":"urn:jsonschema:Node"}}`, `[[]]`, `[1]`},
		{`{"id":"inner","items":{"$ref":"#/definitions/t"},"definitions":{"t":` + text + `}}`, `[""]`, `[1]`},
		{`{"items":[{"$id":"T","type":"string"},{"$id":"T","type":"string"},{"$ref":"T"}]}`, `["","",""]`, `["","",1]`},
		// Draft 3.
		{`{"required":true,"properties":{"x":{"required":true},"y":{"required":false}}}`, `{"x":1}`, `{"y":1}`},
		{`{"required":["x","x"],"properties":{"x":{"required":true}}}`, `{"x":1}`, `{}`},
		{`{"type":"any","divisibleBy":2}`, `4`, `3`},
		{`{"type":["null",{"type":"integer","minimum":1}]}`, `1`, `0`},
		{`{"extends":` + text + `}`, `""`, `1`},
		{`{"disallow":["string"]}`, `1`, `""`},
		{`{"dependencies":{"x":"y"}}`, `{"x":1,"y":1}`, `{"x":1}`},
		// Gemini's types, a model dumped whole, and notes of any shape.
		{`{"type":"STRING","enum":null,"items":null,"title":7,"examples":{"x":1},"deprecated":"use b"}`, `""`, `1`},
		{`{"type":"ARRAY","minItems":"1","maxItems":"2"}`, `[1]`, `[1,2,3]`},
		// Pydantic 1 bounds a date by a date, which no draft compares.
		{`{"type":"string","exclusiveMinimum":"2020-01-01","maximum":"2030-01-01"}`, `"2027-03-01"`, `1`},
		// Names and values that only look like keywords.
		{`{"properties":{"nullable":true,"required":true,"id":` + text + `,"items":{"type":"null"}}}`, `{"id":""}`, `{"id":1}`},
		{`{"const":{"type":"STRING","items":[1],"x":null}}`, `{"type":"STRING","items":[1],"x":null}`, `{}`},
	} {
		wantChecked(t, c.property, c.good, c.bad)
	}
}

func TestPatternsOfJavaScriptAndPythonAreApplied(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ pattern, good, bad string }{
		{`^(?!\.)[a-z0-9\_\.]+$`, "a_b.c", ".a"},
		{`^a\-b\ \@\/\é`, "a-b @/é!", "a-b @/e"},
		{`^[\w-.]+\@(?=x)`, "a-.@x", "a,@x"},
		{`^(?=.)[+-\d]$`, "-", ","},
		{`^(?<y>\d)-\k<y>[^]$`, "1-1\n", "1-2\n"},
		{`^\p{Script=Greek}\_\u{1F600}$`, "α_😀", "a_😀"},
		{`^[\uD83D\uDE00-\uD83D\uDE4F]$`, "😀", "a"},
		{`^\u002A$`, "*", ""},
		{`^\S+$`, "é😀", "a\u00a0b"},
		{`(?i)^[^\s@]+@\s$`, "é@\u3000", "a\u2003b@ "},
		{`^[\S ]+$`, "é 😀", "a\u00a0b"},
		{`(?x) ^(?P<n>a) [^\S\n] \s (?P=n)$`, "a\u00a0 a", "a\n a"},
		{`^[\s\S]{2,5000}$`, "a\n", "a"},
		{`^(?P<n>\d+)$`, "12", "a"},
		{`^(?P<n>\d+)-(?P=n)$`, "12-12", "12-13"},
		{`\A[a-z]+\Z`, "ab", "ab\n"},
		{`(?i)\A(?!admin)\w+\Z`, "Dana", "ADMIN"},
		{`(?x) ^ \d{3} \- \d+ $ # a number`, "555-1", "555 - 1"},
		{`(?au)^\w+$`, "a", "-"},
		{`^a{,2}$`, "aa", "aaa"},
		{`^(?=.*\d)[\w\-\ \#]{3,}$`, "a #1", "a #b"},
		{`^[\U0001F600-\U0001F64F]$`, "😀", "U"},
		{`^(?:a++|(?>b))$`, "aa", "ab"},
		{`^[]a]+(?!b)$`, "]a", "b"},
		{`^[^]]$`, "a", "]"},
		{`^[(?a)]$`, "a", "b"},
		{`^[[:alpha:]\_]+\Q\_\E$`, `a_\_`, "a__"},
	} {
		wantChecked(t, `{"pattern":`+strconv.Quote(c.pattern)+`}`, strconv.Quote(c.good), strconv.Quote(c.bad))
	}
}

func TestTheNamedDraftSettlesFormatsAndWhatIsBesideAReference(t *testing.T) {
	t.Parallel()
	const keywords = `"properties":{"day":{"format":"date"},"short":{"$ref":"#/definitions/any","maxLength":1,"const":"x"}},"definitions":{"any":{}}`
	for dialect, want := range map[string]string{
		draft7: "/day", `"$schema":"http://json-schema.org/draft-04/schema#"`: "/day",
		`"$schema":"https://json-schema.org/draft/2019-09/schema"`: "/short", `"title":"No draft"`: "/short",
	} {
		if got, err := violations(`{`+dialect+`,`+keywords+`}`, `{"day":"soon","short":"long"}`); !slices.Equal(got, []string{want}) || err != nil {
			t.Errorf("%s gave %v, %v, want %s", dialect, got, err, want)
		}
	}
}
