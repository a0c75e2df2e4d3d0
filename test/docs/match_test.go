package docs

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

// substitutions maps what a page shows, such as an approval's id, to what this run has in its place.
type substitutions map[string]string

func (s substitutions) apply(text string) string {
	for shown, actual := range s {
		text = strings.ReplaceAll(text, shown, actual)
	}
	return text
}

const (
	idPattern   = `apr_[0-9a-z]{26}`
	timePattern = `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d`
	agePattern  = `\b\d+[sm]\b`
)

// The groups are an id, a time, an age in a table's column, an ellipsis and white space.
var variablePart = regexp.MustCompile(`(` + idPattern + `)|(` + timePattern + `)|(  +` + agePattern + `  +)|(\.\.\.)|(\s+)|.`)

// matchLines reports whether the output has the promised lines, whole and in order, and remembers
// what each new id stood for.
func (s substitutions) matchLines(promised, output string) bool {
	var pattern strings.Builder
	var newIDs []string
	for _, part := range variablePart.FindAllStringSubmatch(strings.TrimSpace(s.apply(promised)), -1) {
		switch {
		case part[1] != "" && strings.Contains(promised, part[1]): // It was not substituted, so it is new.
			pattern.WriteString("(" + idPattern + ")")
			newIDs = append(newIDs, part[1])
		case part[2] != "":
			pattern.WriteString(timePattern)
		case part[3] != "":
			pattern.WriteString(` +` + agePattern + ` +`)
		case part[4] != "":
			pattern.WriteString(`(?s:.*?)`)
		case part[5] != "":
			pattern.WriteString(`\s+`)
		default:
			pattern.WriteString(regexp.QuoteMeta(part[0]))
		}
	}
	match := regexp.MustCompile(`(?m)^ *` + pattern.String() + ` *\n`).FindStringSubmatch(output)
	if match == nil {
		return false
	}
	for i, id := range newIDs {
		s[id] = match[i+1]
	}
	return true
}

// matchJSON reports whether the output is the promised JSON, apart from members that the page leaves out.
func (s substitutions) matchJSON(promised, output string) bool {
	var want, got any
	return json.Unmarshal([]byte(promised), &want) == nil && json.Unmarshal([]byte(output), &got) == nil && s.matchValue(want, got)
}

func (s substitutions) matchValue(want, got any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, ok := got.(map[string]any)
		for key := range want {
			ok = ok && s.matchValue(want[key], got[key])
		}
		return ok
	case []any:
		got, ok := got.([]any)
		ok = ok && len(got) == len(want)
		for i := range want {
			ok = ok && s.matchValue(want[i], got[i])
		}
		return ok
	case string:
		got, ok := got.(string)
		return ok && s.matchLines(want, got+"\n")
	}
	return want == got
}

func TestOutputIsHeldToWhatAPagePromises(t *testing.T) {
	const (
		shown  = "apr_00000000000000000000000000"
		actual = "apr_11111111111111111111111111"
		other  = "apr_22222222222222222222222222"
	)
	for _, c := range []struct {
		promised, output string
		want             bool
	}{
		{"Refunded $42", "first\nRefunded $42\nlast\n", true},
		{"Refunded $42", "Refunded $420\n", false},
		{"Refunded $42", "Not Refunded $42\n", false},
		{"one\n...\nthree", "one\ntwo\nthree\n", true},
		{"one\nthree", "one\ntwo\nthree\n", false},
		{"agent  9s   refund", "agent  1m  refund\n", true},
		{"Expires in     30m", "Expires in     10m\n", false},
		{shown + " is decided", actual + " is decided\n", true},
		{shown + " is decided", other + " is decided\n", false},
		{`{"next": "wait"}`, `{"id": 1, "next": "wait"}`, true},
		{`{"next": "wait"}`, `{"next": "stop"}`, false},
		{`{"next": "wait"}`, `{}`, false},
		{`{"by": [{"n": 1}]}`, `{"by": [{"n": 2}]}`, false},
		{`{"by": ["dana"]}`, `{"by": ["dana", "kim"]}`, false},
	} {
		s := substitutions{shown: actual}
		match := s.matchLines
		if strings.HasPrefix(c.promised, "{") {
			match = s.matchJSON
		}
		if got := match(c.promised, c.output); got != c.want {
			t.Errorf("%q against %q: got %v, want %v", c.promised, c.output, got, c.want)
		}
	}
}
