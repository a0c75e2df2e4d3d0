package form_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func FuzzAFormChangesOnlyWhatWasTyped(f *testing.F) {
	const schema = `{"properties":{"paid":{"type":"boolean"},"tags":{"type":"array","items":{"$ref":"#/$defs/t"}}},"$defs":{"t":{"enum":["a",1]}}}`
	for i, seed := range jsontest.Seeds() {
		f.Add(seed, schema, uint8(i), `12.50`)
	}
	f.Fuzz(func(t *testing.T, document, schemaText string, which uint8, typed string) {
		value, err := rawjson.Parse([]byte(document))
		if err != nil {
			return
		}
		schema, _ := rawjson.Parse([]byte(schemaText))
		untouched := form.New("f", "All", value, schema, ampleRoom)
		if got, faults := submit(untouched, nil); faults == nil && string(got) != string(value) {
			t.Fatalf("left alone, it became %s", got)
		}
		form := form.New("f", "All", value, schema, ampleRoom)
		edited, faults := submit(form, map[string]string{form.Fields[int(which)%len(form.Fields)].Label: typed})
		if (edited == nil) != (faults != nil) {
			t.Fatalf("got %s with the faults %v", edited, faults)
		}
		if _, err := rawjson.Parse(edited); edited != nil && err != nil && !errors.Is(err, rawjson.ErrTooDeep) {
			t.Fatalf("%s is not JSON: %v", edited, err)
		}
		if edited != nil && form.Raw != nil && value.Kind() == rawjson.Object && !form.Raw.Changed() {
			changed, removed := rawjson.Changes(value, edited)
			if count := len(maps.Collect(changed.Members())); removed != nil || count > 1 {
				t.Fatalf("one field changed %s and removed %v", changed, removed)
			}
		}
	})
}
