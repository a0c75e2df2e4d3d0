package policy

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/yamldoc"
)

const maxArgsNesting = 32

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// json writes a value of the document as JSON. YAML's own decoder would round long numbers, and turn
// 007 into 7 and a date into a time.
func (r *reader) json(f field, depth int) rawjson.Value {
	switch {
	case yamldoc.IsNull(f.node) && !r.source.tagged(f.node):
	case depth > maxArgsNesting:
		r.refuse(f, "is nested more than %d deep", maxArgsNesting)
	case !r.is(f, f.node.Kind, "a value"):
	case f.node.Kind == yaml.MappingNode:
		fields := r.members(f)
		return rawjson.ObjectOf(func(yield func(string, rawjson.Value) bool) {
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				if !yield(key, r.json(fields[key], depth+1)) {
					return
				}
			}
		})
	case f.node.Kind == yaml.SequenceNode:
		var elements [][]byte
		for _, element := range r.elements(f) {
			elements = append(elements, r.json(element, depth+1))
		}
		return slices.Concat([]byte("["), bytes.Join(elements, []byte(",")), []byte("]"))
	default:
		return scalarJSON(f.node)
	}
	return rawjson.Value("null")
}

// scalarJSON takes for a number only what JSON writes as one, digit for digit.
func scalarJSON(node *yaml.Node) rawjson.Value {
	plain := node.Style == 0
	switch {
	case plain && jsonNumber.MatchString(node.Value):
		return rawjson.Value(node.Value)
	case plain && node.ShortTag() == "!!bool":
		return rawjson.Value(strings.ToLower(node.Value))
	}
	text, _ := rawjson.Marshal(rawjson.Text(node.Value)) // Text cannot fail.
	return text
}
