package suggest

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
)

const emptyDocument = "rules: []\n"

var errLayout = errors.New("its list of rules is written in a way that cannot be added to; write it out under the key rules")

// document is the current policy, as its operator wrote it.
type document struct {
	source string
	rules  *policy.Policy
}

// addition is a rule, and the position among the current rules that it goes ahead of.
type addition struct {
	rule   rule
	before int
}

func newDocument(source string, rules *policy.Policy) *document {
	return &document{source: cmp.Or(source, emptyDocument), rules: rules}
}

// with inserts rules into the text, and reads the result back to see that it is the old rules and the new.
func (d *document) with(additions []addition) (string, error) {
	additions = slices.Clone(additions)
	slices.SortStableFunc(additions, func(a, b addition) int { return cmp.Compare(a.before, b.before) })
	layout, err := findLayout(d.source, len(d.rules.Rules))
	if err != nil {
		return "", err
	}
	text := layout.insert(d.source, additions)
	parsed, err := policy.ParseDraft([]byte(text))
	if err != nil {
		return "", err
	}
	want, err := d.expected(additions)
	if err != nil {
		return "", err
	}
	if !rawjson.Equal(parsed.JSON(), want) {
		return "", errLayout
	}
	return text, nil
}

// expected returns the JSON form that the policy should have with some additions, which are in order.
func (d *document) expected(additions []addition) (rawjson.Value, error) {
	current := d.rules.JSON()
	var rules [][]byte
	for _, existing := range current.Get("rules").Elements() {
		rules = append(rules, existing)
	}
	for _, added := range slices.Backward(additions) {
		alone, err := added.rule.compile()
		if err != nil {
			return nil, err
		}
		for _, compiled := range alone.JSON().Get("rules").Elements() {
			rules = slices.Insert(rules, added.before, []byte(compiled))
		}
	}
	return rawjson.Merge(current, rawjson.Value(`{"rules":[`+string(bytes.Join(rules, []byte(",")))+`]}`)), nil
}

// layout says where and how rules go into a text.
type layout struct {
	// offsets has the place ahead of each rule, and then the place after the last.
	offsets []int
	// flow means that the list is in brackets.
	flow bool
	// indent starts each line of a rule in block style.
	indent string
	// gap is what parts two rules: a blank line or nothing in block style, and the space after the comma in brackets.
	gap string
	// cutFrom and cutTo bound the [] of an empty list that gives way to block style.
	cutFrom, cutTo int
}

func (l layout) insert(source string, additions []addition) string {
	newline := "\n"
	if strings.Contains(source, "\r\n") {
		newline = "\r\n"
	}
	var text strings.Builder
	text.WriteString(source[:l.cutFrom])
	done := l.cutTo
	last := len(l.offsets) - 1
	for i, added := range additions {
		text.WriteString(source[done:l.offsets[added.before]])
		done = l.offsets[added.before]
		entry := l.spell(added.rule)
		separator := l.gap
		if l.flow {
			separator = "," + l.gap
		} else if !strings.HasSuffix(text.String(), "\n") {
			text.WriteString(newline)
		}
		if added.before < last {
			entry += separator
		} else if last > 0 || i > 0 {
			entry = separator + entry
		}
		text.WriteString(strings.ReplaceAll(entry, "\n", newline))
	}
	return text.String() + source[done:]
}

func (l layout) spell(r rule) string {
	if l.flow {
		return r.json()
	}
	var text strings.Builder
	for line := range strings.Lines(r.yaml()) {
		text.WriteString(l.indent + line)
	}
	return text.String()
}
