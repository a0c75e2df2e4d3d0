package mask

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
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
		maskedKeys := f.maskKeyLiterals(v)
		out = append(out, '{')
		for index, m := range eachMember(v) {
			if literal, masked := maskedKeys[index]; masked {
				m.literal = literal
			}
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

// maskKeyLiterals returns, by position, the keys that change. It keeps them distinct, and those that
// hold no secret have first claim to their names.
func (f form) maskKeyLiterals(object rawjson.Value) (masked map[int]rawjson.Value) {
	masked = map[int]rawjson.Value{}
	// uses counts the claims to each name with a mask, which is also where the search for a free number resumes.
	uses := map[string]int{}
	var renamed []int
	for index, m := range eachMember(object) {
		name := m.key
		if literal := f.maskLiteral(m.literal); string(literal) != string(m.literal) {
			masked[index] = literal
			name = string(literal.Text())
		}
		if name != m.key {
			renamed = append(renamed, index)
		} else if strings.Contains(name, Mask) {
			uses[name] = 1
		}
	}
	for _, index := range renamed {
		literal := masked[index]
		name := string(literal.Text())
		suffix := ""
		for uses[name+suffix] > 0 {
			uses[name]++
			suffix = fmt.Sprintf(" (%d)", uses[name])
		}
		uses[name+suffix] = 1
		masked[index] = rawjson.Value(string(literal[:len(literal)-1]) + suffix + `"`)
	}
	return masked
}
