package redact

import (
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/rawjson"
)

const quotedMask = `"` + Mask + `"`

// form is how one JSON document is masked.
type form struct {
	secrets  *Secrets
	pointers []string
	// sparesShort leaves a field that is nothing but a short secret. Among arguments that is most
	// likely chance, and a value that has to be reviewed.
	sparesShort bool
}

// Args masks a call's arguments.
func (s *Secrets) Args(args rawjson.Value, pointers []string) rawjson.Value {
	return form{s, pointers, true}.mask(args)
}

// Value masks any other JSON.
func (s *Secrets) Value(v rawjson.Value) rawjson.Value { return form{secrets: s}.mask(v) }

// Under masks only the members that have one of these keys, at any depth.
func (s *Secrets) Under(v rawjson.Value, keys ...string) rawjson.Value {
	return rebuild(nil, v, func(out []byte, _ int, key string, part rawjson.Value) []byte {
		if slices.Contains(keys, key) {
			return append(out, s.Value(part)...)
		}
		return append(out, s.Under(part, keys...)...)
	})
}

// mask replaces each pointed-at value, whatever its kind, with the string Mask. It masks the copies
// of what Add was given in strings, keys and numbers, and leaves every other byte as it is. A masked
// number becomes the string Mask. A masked key that would clash with another is numbered: "[redacted] (2)".
func (f form) mask(v rawjson.Value) rawjson.Value {
	if len(v) == 0 || len(f.pointers) == 0 && f.secrets.nothingToCopy() {
		return v
	}
	return f.appendMasked(make([]byte, 0, len(v)), v, parsePointers(f.pointers))
}

func (f form) hidesNumber(number rawjson.Value) bool {
	return f.secrets.isCopy(number) || !f.sparesShort && f.secrets.isShortCopy(number)
}

func (f form) copiesIn(field string) spans {
	copies := f.secrets.copiesIn(field)
	if f.sparesShort && len(field) < longSecret && len(copies) == 1 && copies[0] == (span{0, len(field)}) {
		return nil
	}
	return copies
}

func (f form) appendMasked(out []byte, v rawjson.Value, ahead paths) []byte {
	switch kind := v.Kind(); {
	case ahead.arrived(), kind == rawjson.Number && f.hidesNumber(v):
		return append(out, quotedMask...)
	case kind == rawjson.String:
		return append(out, f.maskLiteral(v)...)
	case kind == rawjson.Array:
		out = append(out, '[')
		for index, element := range v.Elements() {
			out = f.appendMasked(appendComma(out, index), element, ahead.intoElement(index))
		}
		return append(out, ']')
	case kind == rawjson.Object:
		members := membersOf(v)
		f.maskKeyLiterals(members)
		out = append(out, '{')
		for index, m := range members {
			out = append(append(appendComma(out, index), m.literal...), ':')
			out = f.appendMasked(out, m.value, ahead.intoMember(m.key))
		}
		return append(out, '}')
	}
	return append(out, v...)
}

// maskLiteral cuts into a JSON string as it was spelt, so that the rest keeps its escapes.
func (f form) maskLiteral(literal rawjson.Value) rawjson.Value {
	copies := f.copiesIn(string(literal.Text()))
	if len(copies) == 0 {
		return literal
	}
	spelt := string(literal[1 : len(literal)-1])
	return rawjson.Value(`"` + backslashes.trace(spelt, copies).mask(spelt) + `"`)
}

// maskKeyLiterals keeps keys distinct. Those that hold no secret have first claim to their names.
func (f form) maskKeyLiterals(members []member) {
	var masked []*member
	for i := range members {
		if literal := f.maskLiteral(members[i].literal); string(literal) != string(members[i].literal) {
			members[i].literal, masked = literal, append(masked, &members[i])
		}
	}
	if len(masked) == 0 {
		return
	}
	// uses counts the claims to each name, which is also where the search for a free number resumes.
	uses := make(map[string]int, len(members))
	for _, m := range members {
		if m.key == string(m.literal.Text()) {
			uses[m.key] = 1
		}
	}
	for _, m := range masked {
		name, suffix := string(m.literal.Text()), ""
		if name == m.key {
			continue
		}
		for uses[name+suffix] > 0 {
			uses[name]++
			suffix = fmt.Sprintf(" (%d)", uses[name])
		}
		uses[name+suffix] = 1
		m.literal = rawjson.Value(string(m.literal[:len(m.literal)-1]) + suffix + `"`)
	}
}
