package gate

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// checkSpelling refuses a key that an upstream could take for another. Rules and reviewers read
// "Cents" as it is written, while many decoders, Go's among them, would let it set "cents".
func checkSpelling(args, schema rawjson.Value) error {
	return newShape(schema, schema).check(args)
}

// shape is what a schema says about the keys at one place in the arguments, in any of its branches.
type shape struct {
	root     rawjson.Value
	followed map[string]bool
	declared map[string][]rawjson.Value
	// others are the schemas of keys that are not declared, and items those of elements.
	others, items []rawjson.Value
}

func newShape(root rawjson.Value, schemas ...rawjson.Value) *shape {
	s := &shape{root: root, followed: map[string]bool{}, declared: map[string][]rawjson.Value{}}
	for _, schema := range schemas {
		s.add(schema)
	}
	return s
}

func (s *shape) add(schema rawjson.Value) {
	for keyword, value := range schema.Members() {
		switch keyword {
		case "properties":
			for name, property := range value.Members() {
				s.declared[name] = append(s.declared[name], property)
			}
		case "additionalProperties":
			if string(value) != "false" {
				s.others = append(s.others, value)
			}
		case "patternProperties":
			for _, property := range value.Members() {
				s.others = append(s.others, property)
			}
		case "items", "prefixItems":
			s.items = append(s.items, oneOrMany(value)...)
		case "allOf", "anyOf", "oneOf", "then", "else":
			for _, branch := range oneOrMany(value) {
				s.add(branch)
			}
		case "$ref":
			if ref := string(value.Text()); !s.followed[ref] {
				s.followed[ref] = true
				s.add(follow(s.root, ref))
			}
		}
	}
}

func (s *shape) check(value rawjson.Value) error {
	if value.Kind() == rawjson.Array {
		items := newShape(s.root, s.items...)
		for _, element := range value.Elements() {
			if err := items.check(element); err != nil {
				return err
			}
		}
	}
	if value.Kind() != rawjson.Object {
		return nil
	}
	fields := map[string]string{}
	siblings := map[string]string{}
	for name := range s.declared {
		fields[foldField(name)] = name
	}
	isMap := len(s.declared) == 0 && len(s.others) > 0
	for key, member := range value.Members() {
		schemas, declared := s.declared[key]
		if !declared {
			if field, alike := fields[foldField(key)]; alike {
				return fmt.Errorf("the key %s must be spelt %s, as in the tool's schema", problem.Quote(key), problem.Quote(field))
			}
			if sibling, alike := siblings[foldCase(key)]; alike && !isMap {
				return fmt.Errorf("the keys %s and %s differ only in case", problem.Quote(sibling), problem.Quote(key))
			}
			schemas = s.others
			siblings[foldCase(key)] = key
		}
		if err := newShape(s.root, schemas...).check(member); err != nil {
			return err
		}
	}
	return nil
}

// foldCase goes by way of upper case, since to a decoder the long s is an s too.
func foldCase(key string) string { return strings.ToLower(strings.ToUpper(key)) }

var separators = strings.NewReplacer("_", "", "-", "")

// foldField is for decoders that also take amountCents for amount_cents.
func foldField(key string) string { return separators.Replace(foldCase(key)) }

func oneOrMany(value rawjson.Value) (schemas []rawjson.Value) {
	if value.Kind() != rawjson.Array {
		return []rawjson.Value{value}
	}
	for _, schema := range value.Elements() {
		schemas = append(schemas, schema)
	}
	return schemas
}

// follow returns nil for a reference that is not a pointer into the same schema.
func follow(schema rawjson.Value, ref string) rawjson.Value {
	ref, _ = url.PathUnescape(ref)
	if ref != "#" && !strings.HasPrefix(ref, "#/") {
		return nil
	}
	for _, step := range rawjson.PointerKeys(ref[1:]) {
		list := oneOrMany(schema)
		if index, err := strconv.Atoi(step); schema.Kind() == rawjson.Array && err == nil && index >= 0 && index < len(list) {
			schema = list[index]
		} else {
			schema = schema.Get(step)
		}
	}
	return schema
}
