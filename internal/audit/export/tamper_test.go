package export

import (
	"io"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestAChangeToALineIsNamed(t *testing.T) {
	for _, test := range []struct {
		name             string
		line             int64
		old, new, reason string
	}{
		{"actor", 4, `"dana"`, `"erin"`, "do not match its hash"},
		{"details", 2, `"refund"`, `"lookup"`, "do not match its hash"},
		{"time", 2, `.123456Z`, `.123457Z`, "do not match its hash"},
		{"time below a microsecond", 2, `.123456Z`, `.123456001Z`, "whole microseconds"},
		{"time zone", 2, `12:00:00.123456Z`, `13:00:00.123456+01:00`, "not spelt"},
		{"content", 2, `4200`, `4201`, "content differs"},
		{"content's spelling", 2, `4200`, `42e2`, "content differs"},
		{"salt", 2, `"salt":"30`, `"salt":"31`, "content differs"},
		{"salt's size", 2, `"salt":"30`, `"salt":"`, "32 hex digits"},
		{"content with no hash", 7, `"}`, `","salt":"30303030303030303030303030303030","content":{}}`, "content_hash field"},
		{"approval_id", 4, `"approval_id":"apr_1"`, `"approval_id":"apr_2"`, "approval_id"},
		{"no approval_id", 4, `"approval_id":"apr_1",`, ``, "approval_id"},
		{"added approval_id", 1, `"details"`, `"approval_id":"key_1","details"`, "approval_id"},
		{"unknown key", 1, `"actor"`, "\"note\u202e\":1,\"actor\"", `"note<U+202E>", which no hash covers`},
		{"key in capitals", 1, `"actor"`, `"ACTOR":"erin","actor"`, "no hash covers"},
		{"escaped key", 1, `"actor"`, `"\u0061ctor":"erin","actor"`, "no hash covers"},
		{"duplicate key", 1, `"actor"`, `"actor":"erin","actor"`, "twice"},
		{"duplicate key in details", 1, `"role"`, `"role":"admin","role"`, "do not match its hash"},
		{"bad UTF-8", 1, `dana`, "d\xe4na", "not UTF-8"},
		{"checkpoint's seq", 8, `"seq":7`, `"seq":8`, "seq differs from the signed one"},
		{"checkpoint's time", 8, `"iat":1`, `"iat":2`, "iat differs from the signed one"},
		{"checkpoint's workspace", 8, `"acme"`, `"other"`, "workspace differs from the signed one"},
		{"checkpoint's key id", 8, `"kid":"`, `"kid":"x`, "do not bear out"},
		{"unknown key in the checkpoint", 8, `"seq"`, `"note":1,"seq"`, "do not bear out"},
		{"duplicate key in the checkpoint", 8, `"iat"`, `"seq":9,"iat"`, "do not bear out"},
		{"key beside the checkpoint", 8, `}}}`, `}},"note":1}`, "do not bear out"},
	} {
		t.Run(test.name, func(t *testing.T) {
			lines := splitLines(sampleLog().export())
			lines[test.line-1] = strings.Replace(lines[test.line-1], test.old, test.new, 1)
			expectFault(t, joinLines(lines), Trust{}, test.line, test.reason)
		})
	}
}

func TestAChangeToTheOrderIsNamed(t *testing.T) {
	longer := sampleLog()
	longer.add("key.revoked", "key_1", `{}`, "")
	lines := append(splitLines(sampleLog().export()), splitLines(longer.export())[7], "")
	const checkpoint, forged, blank = 8, 9, 10

	for _, test := range []struct {
		name   string
		order  []int
		line   int64
		reason string
	}{
		{"first removed", []int{2, 3, 4, 5, 6, 7, checkpoint}, 1, "seq 2 is in its place"},
		{"removed", []int{1, 2, 4, 5, 6, 7, checkpoint}, 3, "seq 4 is in its place"},
		{"last removed", []int{1, 2, 3, 4, 5, 6, checkpoint}, 7, "missing"},
		{"all removed", []int{checkpoint}, 1, "missing"},
		{"swapped", []int{1, 3, 2, 4, 5, 6, 7, checkpoint}, 2, "seq 3 is in its place"},
		{"duplicated", []int{1, 2, 2, 3, 4, 5, 6, 7, checkpoint}, 3, "seq 2 is in its place"},
		{"blanked", []int{1, blank, 3, 4, 5, 6, 7, checkpoint}, 2, "blank"},
		{"appended before the checkpoint", []int{1, 2, 3, 4, 5, 6, 7, forged, checkpoint}, 8, "added"},
		{"appended after it", []int{1, 2, 3, 4, 5, 6, 7, checkpoint, forged}, 9, "follows the checkpoint"},
		{"no checkpoint", []int{1, 2, 3, 4, 5, 6, 7}, 8, "cut off"},
		{"cut off", []int{1, 2}, 3, "cut off"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var changed []string
			for _, number := range test.order {
				changed = append(changed, lines[number-1])
			}
			expectFault(t, joinLines(changed), Trust{}, test.line, test.reason)
		})
	}
}

func TestAChangeInTheDatabaseExportsAndIsNamed(t *testing.T) {
	setBody := func(body string) func(*testLog) {
		return func(l *testLog) { l.at(2).Content.Body = rawjson.Value(body) }
	}
	for _, test := range []struct {
		name   string
		tamper func(*testLog)
		line   int64
		reason string
	}{
		{"another body", setBody(`{"args":{}}`), 2, "content differs"},
		{"body that is not JSON", setBody("{\"args\xff\x00"), 2, "content field"},
		{"body with line breaks", setBody("{\r\n}\n"), 2, "content field"},
		{"body that adds keys", setBody(`{},"seq":1`), 2, "content field"},
		{"empty body", setBody(""), 2, "content field"},
		{"details that are not JSON", func(l *testLog) { l.at(2).Details = rawjson.Value("{\n") }, 2, "details field"},
		{"short hash", func(l *testLog) { l.at(3).ContentHash = []byte{1} }, 3, "64 hex digits"},
		{"one entry hashed anew", func(l *testLog) { l.at(2).Subject = "x"; l.at(2).Hash = l.at(2).ComputeHash() }, 3, "prev_hash"},
		{"last entry hashed anew", func(l *testLog) { l.at(7).Subject = "x"; l.at(7).Hash = l.at(7).ComputeHash() }, 7, "checkpoint signs"},
		{"line break in a hashed field", func(l *testLog) { l.at(4).Actor.Name = "dana\napi"; l.reseal() }, 4, "no line break"},
		{"another workspace", func(l *testLog) { l.head.Workspace = "b"; l.add("x", "y", `{}`, "") }, 8, `of workspace "b"`},
		{"another workspace's checkpoint", func(l *testLog) { l.head.Workspace = "b" }, 8, "another workspace"},
		{"bodies deleted", func(l *testLog) { l.at(2).Content, l.at(4).Content = audit.Content{}, audit.Content{} }, 2, "no later erasure"},
		{"erased body restored", func(l *testLog) {
			l.at(5).Content = audit.Content{Salt: []byte("0000000000000004"), Body: rawjson.Value(`{"decisions":[{"type":"reject"}]}`)}
		}, 6, "no earlier entry lacks"},
		{"erased under another approval", func(l *testLog) { l.erase(2); l.at(8).Subject = "apr_2"; l.reseal() }, 2, "no later erasure"},
		{"erased twice", func(l *testLog) { l.erase(3) }, 8, "no earlier entry lacks"},
		{"erased in advance", func(l *testLog) { *l.at(5), *l.at(6) = *l.at(6), *l.at(5); l.reseal() }, 5, "no earlier entry lacks"},
		{"erasure of nonsense", func(l *testLog) { l.add(audit.EventErased, "a", `{"content_hashes":[1]}`, "") }, 8, "not a hash"},
	} {
		t.Run(test.name, func(t *testing.T) {
			log := sampleLog()
			test.tamper(log)
			file := log.export()
			if got := len(splitLines(file)); got != len(log.entries)+1 {
				t.Fatalf("%d entries took %d lines", len(log.entries), got)
			}
			if err := Convert(io.Discard, strings.NewReader(file), CSV, func(int64) {}); err != nil {
				t.Errorf("as CSV: %v", err)
			}
			expectFault(t, file, Trust{}, test.line, test.reason)
		})
	}
}

func TestAPipeStillFailsWhenTheEntryCannotBeNamed(t *testing.T) {
	log := sampleLog()
	log.at(2).Content = audit.Content{}
	_, err := Verify(t.Context(), io.MultiReader(strings.NewReader(log.export())), Trust{})
	expectError(t, err, "verify a file, not a pipe")
}

func TestTheFirstRemovalIsNamedAmongMoreThanTheSearchHolds(t *testing.T) {
	log := sampleLog()
	for range fewSuspects + 10 {
		log.add("approval.created", "apr_3", `{}`, `{}`)
	}
	for seq := 8; seq <= len(log.entries); seq++ {
		log.at(seq).Content = audit.Content{}
	}
	log.erase(8, 9)
	_, err := verifySmall(log.export(), Trust{})
	expectError(t, err, "seq 10: its content was removed")
}
