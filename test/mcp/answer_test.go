//go:build e2e

package mcp

import (
	"slices"
	"strings"
	"testing"
)

// An answer is how an operation ended.
type answer struct {
	Result object `json:"result,omitempty"`
	Error  object `json:"error,omitempty"`
}

func failure(err error) answer { return answer{Error: object{"message": err.Error()}} }

func (a answer) String() string { return encode(a) }

// A notice is the gate's own word on a call.
type notice struct {
	Code       string
	ApprovalID string `json:"approval_id"`
}

func (a answer) notice() notice {
	return convert[struct{ Approvald notice }](a.Result["_meta"]).Approvald
}

func (a answer) kind() string {
	switch {
	case a.Error != nil:
		return "an error"
	case a.Result["isError"] == true:
		return "a tool error"
	default:
		return "a success"
	}
}

// expect checks for a success. The mentions are parts of the answer's JSON.
func (a answer) expect(t *testing.T, mentions ...string) {
	t.Helper()
	a.expectKind(t, "a success", mentions)
}

func (a answer) expectToolError(t *testing.T, mentions ...string) {
	t.Helper()
	a.expectKind(t, "a tool error", mentions)
}

func (a answer) expectError(t *testing.T, mentions ...string) {
	t.Helper()
	a.expectKind(t, "an error", mentions)
}

// expectNotice checks for one of the gate's own answers.
func (a answer) expectNotice(t *testing.T, code string, mentions ...string) {
	t.Helper()
	a.expectToolError(t, append(mentions, `"code":"`+code+`"`, `"text":"`+code)...)
}

func (a answer) expectKind(t *testing.T, kind string, mentions []string) {
	t.Helper()
	if lacks := missing(a.String(), mentions); a.kind() != kind || len(lacks) > 0 {
		t.Fatalf("want %s with %q, got %s that lacks %q: %.3000s", kind, mentions, a.kind(), lacks, a)
	}
}

func missing(text string, mentions []string) []string {
	return slices.DeleteFunc(slices.Clone(mentions), func(mention string) bool { return strings.Contains(text, mention) })
}
