package approvals

import (
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

// absent stands for a value that is not there.
const absent = ""

func quote(text string) string { return servertest.Quote(text) }

func at(document, path string) string { return string(servertest.At(rawjson.Value(document), path)) }

// with takes pairs of a pointer and the JSON to put there, or absent to remove what is there.
// The document has no white space. All else in it keeps its order and spelling.
func with(document string, changes ...string) string {
	for change := range slices.Chunk(changes, 2) {
		document = replace(rawjson.Value(document), strings.Split(change[0], "/")[1:], change[1])
	}
	return document
}

func replace(parent rawjson.Value, path []string, value string) string {
	if len(path) == 0 {
		return value
	}
	keys, children := childrenOf(parent)
	index := slices.Index(keys, path[0])
	if index < 0 {
		index, keys, children = len(keys), append(keys, path[0]), append(children, absent)
	}
	children[index] = replace(rawjson.Value(children[index]), path[1:], value)

	var parts []string
	for i, child := range children {
		switch {
		case child == absent:
		case parent.Kind() == rawjson.Array:
			parts = append(parts, child)
		default:
			parts = append(parts, quote(keys[i])+":"+child)
		}
	}
	if parent.Kind() == rawjson.Array {
		return "[" + strings.Join(parts, ",") + "]"
	}
	return "{" + strings.Join(parts, ",") + "}"
}

func childrenOf(parent rawjson.Value) (keys, children []string) {
	for key, member := range parent.Members() {
		keys, children = append(keys, key), append(children, string(member))
	}
	for index, element := range parent.Elements() {
		keys, children = append(keys, strconv.Itoa(index)), append(children, string(element))
	}
	return keys, children
}

func without(reply *response, pointer string) *response {
	rest := *reply
	rest.Body = rawjson.Value(with(string(reply.Body), pointer, absent))
	return &rest
}

func listOf(count int, item string) string {
	return "[" + strings.Join(slices.Repeat([]string{item}, count), ",") + "]"
}
