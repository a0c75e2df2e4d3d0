package form

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	maxReferenceHops = 8
	maxOptions       = 256
)

// schema is read only as far as choosing a control needs. The service does the checking.
type schema rawjson.Value

// resolve follows local references, and sees through "this or null".
func (s schema) resolve(described rawjson.Value) rawjson.Value {
	for range maxReferenceHops {
		if path, local := strings.CutPrefix(string(described.Get("$ref").Text()), "#/"); local {
			described = rawjson.Value(s).Get(strings.Split(path, "/")...)
		} else if only := onlyVariant(described); only != nil {
			described = only
		} else {
			return described
		}
	}
	return nil
}

func onlyVariant(described rawjson.Value) (only rawjson.Value) {
	if described.Get("properties") != nil {
		return nil
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		for _, variant := range described.Get(keyword).Elements() {
			switch {
			case variant.Get("type").Text() == "null":
			case only != nil:
				return nil
			default:
				only = variant
			}
		}
	}
	return only
}

// kindOf is Absent where the schema allows more than one kind besides null.
func kindOf(described rawjson.Value) rawjson.Kind {
	name := described.Get("type").Text()
	for _, listed := range described.Get("type").Elements() {
		switch {
		case listed.Text() == "null":
		case name != "":
			return rawjson.Absent
		default:
			name = listed.Text()
		}
	}
	switch strings.ToLower(string(name)) { // Gemini writes "STRING".
	case "string":
		return rawjson.String
	case "number", "integer":
		return rawjson.Number
	case "boolean":
		return rawjson.Boolean
	case "array":
		return rawjson.Array
	}
	return rawjson.Absent
}

func isSet(described rawjson.Value, keyword string) bool {
	return string(described.Get(keyword)) == "true"
}

func choices(described rawjson.Value, kind rawjson.Kind) (options []rawjson.Value) {
	for at, option := range described.Get("enum").Elements() {
		if at == maxOptions {
			return nil
		}
		options = append(options, option)
	}
	isNull := func(option rawjson.Value) bool { return option.Kind() == rawjson.Null }
	if options != nil && isSet(described, "nullable") && !slices.ContainsFunc(options, isNull) {
		return append(options, rawjson.Value("null"))
	}
	if options == nil && kind == rawjson.Boolean {
		return []rawjson.Value{rawjson.Value("true"), rawjson.Value("false")}
	}
	return options
}
