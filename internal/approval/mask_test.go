package approval

import (
	"reflect"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// fill puts the text into all that can hold any, so that a field added later is covered too.
func fill(v reflect.Value, text string) {
	switch {
	case v.Type() == reflect.TypeFor[rawjson.Value]():
		v.SetBytes([]byte(`["` + text + `"]`))
	case v.Type() == reflect.TypeFor[string](), v.Type() == reflect.TypeFor[rawjson.Text]():
		v.SetString(text)
	case v.Kind() == reflect.Map:
		v.Set(reflect.ValueOf(map[string]string{text: text}))
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), text)
		}
	}
}

func TestEveryFieldOfARequestIsMasked(t *testing.T) {
	const secret = "4111222233334444"
	a := &Approval{PolicyResult: PolicyResult{PolicyVersion: 1, Maskable: true, Requirements: []Requirement{{Effect: Reviewed, Quorum: 1, Redact: []string{"/card"}}}}}
	fill(reflect.ValueOf(&a.Request).Elem(), "with "+secret)
	// A dialect is one of a few words. Masking a name would let an agent hide which tool it calls.
	a.Dialect, a.Actions[0].Name, a.Actions[0].BareName = "langchain", "bank.pay", "pay"
	a.Actions[0].Args = rawjson.Value(`{"card":"` + secret + `"}`)

	before, _ := rawjson.Marshal(a.Request)
	masked, _ := rawjson.Marshal(a.ForOthers().Request)
	if strings.Contains(string(masked), secret) {
		t.Errorf("got %s", masked)
	}
	if after, _ := rawjson.Marshal(a.Request); string(after) != string(before) {
		t.Errorf("masking changed the approval itself to %s", after)
	}
}
