package approvals

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

// absent stands for a value that is not there.
const absent = ""

func quote(text string) string {
	quoted, _ := rawjson.Text(text).MarshalJSON()
	return string(quoted)
}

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

// want takes pairs of a path and the JSON that must be there, byte for byte.
func (o *office) want(reply *response, pairs ...string) {
	o.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := string(reply.At(pair[0])); got != pair[1] {
			o.t.Errorf("%s is %.500s\nwant %.500s\nin %.1000s", pair[0], got, pair[1], reply.Body)
		}
	}
}

// wantEquivalent is want for JSON whose key order and escapes are not promised.
func (o *office) wantEquivalent(reply *response, path, want string) {
	o.t.Helper()
	if got := reply.At(path); !rawjson.Equal(got, rawjson.Value(want)) {
		o.t.Errorf("%s is %.500s\nwant %.500s", path, got, want)
	}
}

func (o *office) wantSame(got, want *response) {
	o.t.Helper()
	if string(got.Body) != string(want.Body) {
		o.t.Errorf("got  %.1000s\nwant %.1000s", got.Body, want.Body)
	}
}

func (o *office) wantMention(reply *response, path string, words ...string) {
	o.t.Helper()
	for _, word := range words {
		if text := reply.Text(path); !strings.Contains(text, word) {
			o.t.Errorf("%s is %.500q, want it to mention %q", path, text, word)
		}
	}
}

func (o *office) wantProblem(reply *response, status int, code string) {
	o.t.Helper()
	if reply.Status != status || reply.Text("code") != code || string(reply.At("status")) != strconv.Itoa(status) {
		o.t.Errorf("got %d %.500s\nwant %d %s", reply.Status, reply.Body, status, code)
	}
}

func (o *office) wantConflict(reply *response, code, approvalStatus string) {
	o.t.Helper()
	o.wantProblem(reply, 409, code)
	o.want(reply, "approval_status", quote(approvalStatus))
}

// wantFaultAt requires that the first fault is at pointer, since that is the one in the detail.
func (o *office) wantFaultAt(reply *response, pointer string) {
	o.t.Helper()
	o.wantProblem(reply, 422, "invalid_body")
	o.want(reply, "errors/0/pointer", quote(pointer))
}

func (o *office) timeAt(reply *response, path string) time.Time {
	o.t.Helper()
	parsed, err := time.Parse(time.RFC3339Nano, reply.Text(path))
	if err != nil {
		o.t.Fatalf("%s: %v", path, err)
	}
	return parsed
}
