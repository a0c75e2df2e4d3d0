package form_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/transport/web/form"
)

const smallRoom = 1000

// The second key is edited in three parts. Each piece would change if it were decoded and written again.
var longValue = `{"note":"x","data":[` + strings.Repeat(`1.0,"\u00e9`+"\u202e"+`",`, 10_000) + `7]}`

func filled(posted url.Values) *form.Form {
	form := form.New("f", "Arguments", raw(longValue), nil, smallRoom)
	form.Fill(posted)
	return form
}

// opened returns a part as a browser would send it back.
func opened(t *testing.T, number int) (name, text string) {
	t.Helper()
	open := filled(url.Values{"f1-all-open": {strconv.Itoa(number)}}).Fields[1].Open
	if len(open) != 1 {
		t.Fatalf("%d parts are open", len(open))
	}
	return open[0].Name, strings.ReplaceAll(open[0].Text, "\n", "\r\n")
}

func TestALongValueIsEditedInPartsAndTheRestIsKept(t *testing.T) {
	first, firstText := opened(t, 1)
	last, lastText := opened(t, 3)
	form := filled(url.Values{"f0": {"y"}, first: {firstText}, last: {strings.Replace(lastText, "7", "8", 1)}})
	got, ok := form.Read()

	data := form.Fields[1]
	want := strings.NewReplacer(`"x"`, `"y"`, "7", "8").Replace(longValue)
	if !ok || string(got) != want {
		t.Errorf("got %.100s, with the fault %q", got, data.Fault)
	}
	if len(data.Open) != 1 || data.Open[0].Name != last {
		t.Errorf("only the changed part should stay open, and %d do", len(data.Open))
	}
}

func TestALongValueCanBeReplacedOrLeftAlone(t *testing.T) {
	name, text := opened(t, 2)
	for _, c := range []struct {
		posted      url.Values
		want, fault string
	}{
		{url.Values{"f1-all": {""}, "fraw-all": {""}, name: {text}, "f1-all-open": {"9"}}, longValue, ""},
		{url.Values{"f1-all": {"[ ]"}}, `{"note":"x","data":[]}`, ""},
		{url.Values{"fraw-all": {`{"a": 1}`}}, `{"a":1}`, ""},
		{url.Values{"f1-all": {"[]"}, name: {""}}, "", "You changed both a part and all of it"},
		{url.Values{name: {text + "{"}}, "", "Joined to the rest, this is not JSON: invalid character"},
	} {
		form := filled(c.posted)
		got, ok := form.Read()
		if fault := form.Fields[1].Fault; ok != (c.fault == "") || ok && string(got) != c.want || !strings.HasPrefix(fault, c.fault) {
			t.Errorf("got %.50s and the fault %q; want %.50s and %q", got, fault, c.want, c.fault)
		}
	}
}

func TestASchemaCannotMultiplyAForm(t *testing.T) {
	schema := `{"$defs":{"d":{"description":"` + strings.Repeat("x", smallRoom/2) + `"}},"properties":{"a":{"$ref":"#/$defs/d"},"b":{"$ref":"#/$defs/d"}}}`
	if made := form.New("f", "Arguments", raw(`{"a":1,"b":2}`), raw(schema), smallRoom); len(made.Fields) != 1 || made.Fields[0].Kind != form.JSON {
		t.Errorf("got %d fields", len(made.Fields))
	}
}
