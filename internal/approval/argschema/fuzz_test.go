package argschema_test

import (
	"bytes"
	"errors"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The budget rewires each subschema, which must change no verdict.
func FuzzMeteringChangesNoVerdict(f *testing.F) {
	f.Add(`{"properties":{"a":{"type":"integer","maximum":5},"b":{"enum":["x",1],"pattern":"^x+$"}},"required":["a"]}`, `{"a":7,"b":"x"}`)
	f.Add(`{"$defs":{"n":{"anyOf":[{"const":null},{"items":{"$ref":"#/$defs/n"}}]}},"not":{"$ref":"#/$defs/n"},"unevaluatedItems":false}`, `[[null]]`)
	f.Add(`{`+draft7+`,"if":{"type":"string"},"then":{"format":"date"},"else":{"type":"null"}}`, `"2030-01-31"`)
	f.Fuzz(func(t *testing.T, schemaText, argsText string) {
		schema, schemaErr := rawjson.Parse([]byte(schemaText))
		args, argsErr := rawjson.Parse([]byte(argsText))
		if schemaErr != nil || argsErr != nil {
			return
		}
		found, err := new(argschema.Checker).Violations(schema, args)
		if err != nil {
			return
		}
		document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
		instance, _ := jsonschema.UnmarshalJSON(bytes.NewReader(args))
		if bytes.Contains(schema, []byte("$ref")) && bytes.Contains(schema, []byte("draft-")) {
			return // A plain compiler would apply what stands beside the reference.
		}
		argschema.Upgrade(document)
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) { return regexp.Compile(argschema.Respell(pattern)) })
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // It reads no file and no URL.
		if err := compiler.AddResource("approvald:///args-schema", document); err != nil {
			t.Fatal(err)
		}
		// It lacks look-ahead, so it compiles fewer.
		if plain, err := compiler.Compile("approvald:///args-schema"); err == nil && !bytes.Contains(schema, []byte("regex")) {
			if want := plain.Validate(instance); (want == nil) != (len(found) == 0) {
				t.Fatalf("got %v, want %v", found, want)
			}
		}
	})
}

func FuzzOnlyChangesAreBlamed(f *testing.F) {
	f.Add(`{"properties":{"a":{"items":{"oneOf":[`+card+`,`+wire+`]},"uniqueItems":true}}}`, `{"a":[{"n":0},{"n":0}]}`, `{"a":[{"n":0},{"kind":1}]}`)
	f.Add(`{"allOf":[{`+event+`}],"unevaluatedProperties":false,"not":{"required":["n"]},"propertyNames":{"const":"n"}}`, `{"n":0,"x":1}`, `{"n":1,"x":1}`)
	f.Add(`{"additionalProperties":{"contains":{"type":"NULL"},"minContains":2,"items":[{"$ref":"2"}],"nullable":true}}`, `{"a":[1]}`, `{"a":[null]}`)
	f.Fuzz(func(t *testing.T, schemaText, beforeText, editedText string) {
		schema, schemaErr := rawjson.Parse([]byte(schemaText))
		before, beforeErr := rawjson.Parse([]byte(beforeText))
		edited, editedErr := rawjson.Parse([]byte(editedText))
		if schemaErr != nil || beforeErr != nil || editedErr != nil {
			return
		}
		wasWrong, beforeErr := new(argschema.Checker).Violations(schema, before)
		isWrong, editedErr := new(argschema.Checker).Violations(schema, edited)
		unchanged, unchangedErr := new(argschema.Checker).EditViolations(schema, before, before)
		changed, changedErr := new(argschema.Checker).EditViolations(schema, before, edited)
		switch {
		case errors.Join(beforeErr, editedErr, unchangedErr, changedErr) != nil:
		case unchanged != nil:
			t.Fatalf("an edit of nothing is refused: %v", unchanged)
		case isWrong == nil && changed != nil:
			t.Fatalf("valid arguments are refused: %v", changed)
		case wasWrong == nil && isWrong != nil && changed == nil:
			t.Fatalf("the edit passes, though it brought %v", isWrong)
		}
	})
}
