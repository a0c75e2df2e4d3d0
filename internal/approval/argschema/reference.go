package argschema

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

var (
	validAnchor = regexp.MustCompile(`^[A-Za-z_][-A-Za-z0-9._]*$`)
	// zod-to-json-schema can write "2/items": two levels up, and then down.
	relativePointer = regexp.MustCompile(`^(\d+)(/.*)?$`)
)

// names upgrades the ids of one document, and the references to them and to its parts.
type names struct {
	// referred means that some reference leads to an id, and not along a pointer from the top.
	referred bool
	declared map[string]bool
	taken    map[string]bool
}

func newNames(document any) *names {
	n := &names{declared: map[string]bool{}, taken: map[string]bool{}}
	n.survey(document)
	return n
}

func (n *names) survey(value any) {
	schema, _ := value.(object)
	if reference, ok := schema["$ref"].(string); ok && reference != "#" && !strings.HasPrefix(reference, "#/") {
		n.referred = n.referred || !relativePointer.MatchString(reference)
	}
	if id, ok := schema["$id"].(string); ok {
		n.declared[id] = true
	}
	for _, subschema := range subschemasOf(schema) {
		n.survey(subschema)
	}
}

// upgradeID reports whether pointers within the schema start from it.
func (n *names) upgradeID(schema object) bool {
	// Draft 4's `id` is often a mere label, and as an id it would lead the pointers below it astray.
	if id, ok := schema["id"].(string); ok && schema["$id"] == nil && (n.referred || schema["definitions"] != nil) {
		schema["$id"] = id
	}
	id, ok := schema["$id"].(string)
	if !ok {
		return false
	}
	delete(schema, "$id")
	address, anchor, _ := strings.Cut(id, "#")
	if validAnchor.MatchString(anchor) {
		schema["$anchor"] = anchor
	}
	// TypeBox repeats a schema, id and all, wherever it is used.
	if address == "" || n.taken[address] {
		return false
	}
	n.taken[address] = true
	schema["$id"] = address
	return true
}

func (n *names) upgradeReference(schema object, path []string) {
	reference, _ := schema["$ref"].(string)
	if address, pointer, ok := strings.Cut(reference, "#/"); ok {
		if decoded, err := url.PathUnescape(pointer); err == nil { // Generators often escape nothing.
			pointer = decoded
		}
		schema["$ref"] = address + upgradePointer(strings.Split(pointer, "/"))
		return
	}
	parts := relativePointer.FindStringSubmatch(reference)
	if parts == nil || n.declared[reference] {
		return
	}
	if up, err := strconv.Atoi(parts[1]); err == nil && up <= len(path) {
		pointer := rawjson.Pointer("", path[:len(path)-up]...) + parts[2]
		schema["$ref"] = upgradePointer(strings.Split(pointer, "/")[1:])
	}
}

// upgradePointer writes a pointer as a fragment that leads to where upgradeTuple puts its target.
func upgradePointer(tokens []string) string {
	var fragment strings.Builder
	fragment.WriteString("#")
	isName := false
	for i, token := range tokens {
		switch {
		case isName:
		case token == "items" && i+1 < len(tokens) && isIndex(tokens[i+1]):
			token = "prefixItems"
		case token == "additionalItems":
			token = "items"
		}
		fragment.WriteString("/" + url.PathEscape(token))
		isName = !isName && holdsNames(token)
	}
	return fragment.String()
}

func isIndex(token string) bool {
	_, err := strconv.Atoi(token)
	return err == nil
}
