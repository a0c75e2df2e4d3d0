package servertest

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
)

// Response is a whole reply.
type Response struct {
	Status int
	Header http.Header
	Body   rawjson.Value

	t testing.TB
}

// Document wraps JSON that came some other way, such as a receipt's claims, to be checked as a reply is.
func Document(t testing.TB, body rawjson.Value) *Response { return &Response{Body: body, t: t} }

// Want ends the test unless the status is this one.
func (r *Response) Want(status int) *Response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("got status %d, want %d: %.2000s", r.Status, status, r.Body)
	}
	return r
}

// WantJSON takes pairs of a path and the JSON that must be there, byte for byte. An empty string
// means that nothing may be there.
func (r *Response) WantJSON(pairs ...string) {
	r.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if got := string(r.At(pair[0])); got != pair[1] {
			r.t.Errorf("%s is %.500s\nwant %.500s\nin %.1000s", pair[0], got, pair[1], r.Body)
		}
	}
}

// WantEquivalent is WantJSON for a value whose key order and escapes are not promised.
func (r *Response) WantEquivalent(path, want string) {
	r.t.Helper()
	if got := r.At(path); !rawjson.Equal(got, rawjson.Value(want)) {
		r.t.Errorf("%s is %.500s\nwant %.500s", path, got, want)
	}
}

// WantSameAs checks that two replies have the same body, byte for byte.
func (r *Response) WantSameAs(other *Response) {
	r.t.Helper()
	if string(r.Body) != string(other.Body) {
		r.t.Errorf("got  %.1000s\nwant %.1000s", r.Body, other.Body)
	}
}

// WantMention checks that the string at a path contains each of the words.
func (r *Response) WantMention(path string, words ...string) {
	r.t.Helper()
	expect.Contains(r.t, r.Text(path), words...)
}

// WantHeader checks one header. An empty string means that it must be absent.
func (r *Response) WantHeader(name, want string) {
	r.t.Helper()
	expect.Equal(r.t, name, r.Header.Get(name), want)
}

// WantProblem checks that the reply is an error with this status and code.
func (r *Response) WantProblem(status int, code string) {
	r.t.Helper()
	if r.Status != status || r.Text("code") != code || string(r.At("status")) != strconv.Itoa(status) {
		r.t.Errorf("got %d %.500s\nwant %d %s", r.Status, r.Body, status, code)
	}
}

// WantConflict checks that the reply is a 409 with this code, about an approval in this status.
func (r *Response) WantConflict(code, approvalStatus string) {
	r.t.Helper()
	r.WantProblem(http.StatusConflict, code)
	r.WantJSON("approval_status", Quote(approvalStatus))
}

// WantFaultAt checks that the request's body was refused, and that the first fault is at this JSON
// pointer. The first is the one that the problem's detail describes.
func (r *Response) WantFaultAt(pointer string) {
	r.t.Helper()
	r.WantProblem(http.StatusUnprocessableEntity, "invalid_body")
	r.WantJSON("errors/0/pointer", Quote(pointer))
}

// ID returns the id of the approval, or other thing, that the reply holds.
func (r *Response) ID() string { return r.Text("id") }

// Items returns the elements of a page of a list. It ends the test unless the status is 200.
func (r *Response) Items() []rawjson.Value {
	r.t.Helper()
	var items []rawjson.Value
	for _, item := range r.Want(http.StatusOK).At("items").Elements() {
		items = append(items, item)
	}
	return items
}

// Time returns the timestamp at a path, which must be there.
func (r *Response) Time(path string) time.Time {
	r.t.Helper()
	parsed, err := time.Parse(time.RFC3339Nano, r.Text(path))
	if err != nil {
		r.t.Fatalf("%s: %v", path, err)
	}
	return parsed
}

// At returns the JSON at a path such as "items/0/id", or nil if there is none.
func (r *Response) At(path string) rawjson.Value { return At(r.Body, path) }

// Text returns the string at a path, or "" if there is none.
func (r *Response) Text(path string) string { return string(r.At(path).Text()) }

// At returns the JSON at a path such as "items/0/id", or nil if there is none.
func At(value rawjson.Value, path string) rawjson.Value {
	for step := range strings.SplitSeq(path, "/") {
		next := value.Get(step)
		for index, element := range value.Elements() {
			if strconv.Itoa(index) == step {
				next = element
			}
		}
		value = next
	}
	return value
}
