package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/problem"
)

// reader walks a YAML tree, and gathers every fault so that one run names them all.
type reader struct {
	file   string
	dir    string
	faults []string
}

// field is a value, with the key and line that a fault in it is reported under.
type field struct {
	key  string
	line int
	node *yaml.Node
}

func newField(key string, line int, node *yaml.Node) field {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return field{key: key, line: line, node: node}
}

func (r *reader) where(f field) string { return fmt.Sprintf("%s:%d", r.file, f.line) }

func (r *reader) refuse(f field, format string, args ...any) {
	if len(r.faults) < problem.MaxFaults {
		r.faults = append(r.faults, fmt.Sprintf("%s: %s: %s", r.where(f), f.key, fmt.Sprintf(format, args...)))
	}
}

func (r *reader) is(f field, kind yaml.Kind, wanted string) bool {
	switch {
	case f.node.Tag == "!!null":
		r.refuse(f, "has no value, and must be %s", wanted)
	case !strings.HasPrefix(f.node.Tag, "!!"):
		r.refuse(f, "YAML reads a leading ! as a tag, so put the value in quotes")
	case f.node.Kind != kind:
		r.refuse(f, "must be %s", wanted)
	default:
		return true
	}
	return false
}

// members returns a mapping's values in their order.
func (r *reader) members(f field, wanted string) (members []field) {
	if !r.is(f, yaml.MappingNode, wanted) {
		return nil
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(f.node.Content, 2) {
		member := newField(pair[0].Value, pair[0].Line, pair[1])
		switch first, twice := seen[member.key]; {
		case pair[0].Kind != yaml.ScalarNode || member.key == "":
			r.refuse(field{key: f.key, line: member.line}, "has a key that is not a name")
		case pair[0].Tag == "!!merge":
			r.refuse(member, "merges are not read, so write the keys out")
		case twice:
			r.refuse(member, "is already given on line %d", first)
		default:
			seen[member.key] = member.line
			members = append(members, member)
		}
	}
	return members
}

// object hands each member to the function of its key, and returns those that were given.
func (r *reader) object(f field, wanted string, keys map[string]func(field)) map[string]field {
	given := map[string]field{}
	for _, member := range r.members(f, wanted) {
		read, known := keys[member.key]
		if !known {
			r.refuse(member, "is not a key here; %s", problem.Suggest(member.key, slices.Sorted(maps.Keys(keys))))
			continue
		}
		given[member.key] = member
		read(member)
	}
	return given
}

// parsed reads one value with a function whose error follows the key in a sentence.
func parsed[T any](r *reader, f field, parse func(string) (T, error)) (value T) {
	if !r.is(f, yaml.ScalarNode, "a single value") {
		return value
	}
	value, err := parse(f.node.Value)
	if err != nil {
		r.refuse(f, "%v", err)
	}
	return value
}

func (r *reader) list(f field, wanted string, parse func(string) (string, error)) (items []string) {
	if !r.is(f, yaml.SequenceNode, wanted) {
		return nil
	}
	if len(f.node.Content) == 0 {
		r.refuse(f, "is empty, and must be %s", wanted)
	}
	for _, item := range f.node.Content {
		items = append(items, parsed(r, newField(f.key, item.Line, item), parse))
	}
	return items
}

func verbatim(text string) (string, error) { return text, nil }

func parseBool(text string) (bool, error) {
	if yes := strings.EqualFold(text, "true"); yes || strings.EqualFold(text, "false") {
		return yes, nil
	}
	return false, fmt.Errorf("must be true or false, not %s", problem.Quote(text))
}
