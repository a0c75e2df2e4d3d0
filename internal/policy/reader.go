package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/yamldoc"
	"github.com/approvald/approvald/internal/policy/expr"
)

// reader takes typed values from a document's nodes, and gathers the faults.
type reader struct {
	faults   problem.Faults
	source   source // nil for JSON, which has no tags
	compiler *expr.Compiler
}

// field is a value, and where it is.
type field struct {
	node    *yaml.Node // never an alias
	name    string     // what a fault calls it
	pointer string
	line    int
}

func newField(node *yaml.Node, name, pointer string, line int) field {
	if node.Alias != nil {
		node = node.Alias
	}
	return field{node, name, pointer, line}
}

func (r *reader) fault(line int, pointer, format string, args ...any) {
	r.faults.Add(pointer, "%s", Remarkf(line, format, args...))
}

// refuse records a fault that begins with the field's name.
func (r *reader) refuse(f field, format string, args ...any) {
	r.fault(f.line, f.pointer, "%s %s", f.name, fmt.Sprintf(format, args...))
}

// is refuses a field unless it is of the kind. A null never stands for an absent key, since a
// value that was forgotten would then widen its rule.
func (r *reader) is(f field, kind yaml.Kind, wanted string) bool {
	switch {
	case r.source.tagged(f.node):
		r.refuse(f, "begins with !, which YAML takes for a tag and drops; put the whole value in quotes")
	case yamldoc.IsNull(f.node):
		r.refuse(f, "has no value; give it %s, or leave it out if it is optional", wanted)
	case f.node.Kind != kind && f.name == "when":
		r.refuse(f, "must be text, but YAML reads it as %s; %s", describe(f.node), quoteHint)
	case f.node.Kind != kind:
		r.refuse(f, "must be %s, not %s", wanted, describe(f.node))
	default:
		return true
	}
	return false
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "keys and values"
	case yaml.SequenceNode:
		return "a list"
	}
	return problem.Quote(node.Value)
}

// members returns a mapping's fields by key, or nil if it is no mapping. With no known keys, it takes any.
func (r *reader) members(f field, known ...string) map[string]field {
	if !r.is(f, yaml.MappingNode, "keys and values") {
		return nil
	}
	fields := map[string]field{}
	var merged []field
	mergeLine := 0
	for pair := range slices.Chunk(f.node.Content, 2) {
		key := newField(pair[0], "a key", f.pointer, pair[0].Line)
		if r.faults.Full() || !r.is(key, yaml.ScalarNode, "a name") {
			continue
		}
		name := key.node.Value
		member := newField(pair[1], name, rawjson.Pointer(f.pointer, name), key.line)
		switch first, twice := fields[name]; {
		case twice:
			r.refuse(member, "appears twice, first on line %d", first.line)
		case key.node.Tag == "!!merge" && mergeLine > 0:
			r.refuse(member, "appears twice, first on line %d", mergeLine)
		case key.node.Tag == "!!merge":
			mergeLine = key.line
			merged = r.elements(member)
		case known != nil && !slices.Contains(known, name):
			r.fault(key.line, member.pointer, "unknown key %s; %s", problem.Quote(name), problem.Suggest(name, known))
		default:
			fields[name] = member
		}
	}
	// As YAML has it, a mapping's own keys win over merged ones, and an earlier merge over a later.
	for _, base := range merged {
		base.pointer = f.pointer
		for name, member := range r.members(base, known...) {
			if _, own := fields[name]; !own {
				fields[name] = member
			}
		}
	}
	return fields
}

// elements takes anything but a list as a list of one.
func (r *reader) elements(f field) []field {
	if f.node.Kind != yaml.SequenceNode || r.source.tagged(f.node) {
		return []field{f}
	}
	elements := make([]field, len(f.node.Content))
	for i, node := range f.node.Content {
		elements[i] = newField(node, "an entry of "+f.name, f.pointer+"/"+strconv.Itoa(i), node.Line)
	}
	return elements
}

// text takes a scalar as it was written, so that a tool named 007 or true keeps its name.
func (r *reader) text(f field, maxBytes int) (string, bool) {
	if !r.is(f, yaml.ScalarNode, "text") {
		return "", false
	}
	switch text := f.node.Value; {
	case strings.TrimSpace(text) == "":
		r.refuse(f, "must not be empty")
	case len(text) > maxBytes:
		r.refuse(f, "is %d bytes long, and the limit is %d", len(text), maxBytes)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		r.refuse(f, "must not hold a NUL character or a lone surrogate")
	default:
		return text, true
	}
	return "", false
}

// list reads each entry with read, and drops repeats.
func (r *reader) list(f field, read func(field) (string, bool)) (entries []string) {
	elements := r.elements(f)
	if len(elements) == 0 {
		r.refuse(f, "is an empty list; give it an entry, or remove the key")
	}
	for _, element := range elements {
		if entry, ok := read(element); ok {
			entries = append(entries, entry)
		}
	}
	return distinct(entries)
}

func (r *reader) choice(f field, known ...string) (string, bool) {
	if !r.is(f, yaml.ScalarNode, "one of "+problem.List(known)) {
		return "", false
	}
	if word := f.node.Value; !slices.Contains(known, word) {
		r.refuse(f, "cannot be %s; %s", problem.Quote(word), problem.Suggest(word, known))
		return "", false
	}
	return f.node.Value, true
}

func (r *reader) boolean(f field) bool {
	if !r.is(f, yaml.ScalarNode, "true or false") {
		return false
	}
	word := strings.ToLower(f.node.Value)
	if word != "true" && word != "false" {
		r.refuse(f, "must be true or false, not %s", describe(f.node))
	}
	return word == "true"
}

func (r *reader) count(f field, most int) int {
	wanted := fmt.Sprintf("a whole number from 1 to %d", most)
	if !r.is(f, yaml.ScalarNode, wanted) {
		return 0
	}
	count, err := strconv.Atoi(strings.TrimSuffix(f.node.Value, ".0"))
	// Some YAML readers take a leading zero for octal.
	if err != nil || count < 1 || count > most || f.node.Value[0] == '0' {
		r.refuse(f, "must be %s, not %s", wanted, describe(f.node))
	}
	return count
}

func (r *reader) duration(f field) time.Duration {
	if !r.is(f, yaml.ScalarNode, "a duration such as 90s, 4h or 1d12h") {
		return 0
	}
	length, err := duration.ParseDeadline(f.node.Value)
	if err != nil {
		r.refuse(f, "%v, not %s", err, describe(f.node))
	}
	return length
}
