package export

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testKey(n byte) signing.Key { return signing.KeyFromSeed(bytes.Repeat([]byte{n}, 32)) }

func trusting(key signing.Key) Trust { return Trust{Keys: []jose.JSONWebKey{key.Public}} }

func testTime() time.Time { return time.Date(2026, 3, 1, 12, 0, 0, 123456000, time.UTC) }

// testLog stands in for the database. Tests tamper with its entries as an owner could.
type testLog struct {
	entries []audit.Entry
	head    audit.Head
}

func newLog() *testLog { return &testLog{head: audit.Head{Workspace: "acme"}} }

// sampleLog has seven entries. The last but one erases the content of the third and the fifth.
func sampleLog() *testLog {
	l := newLog()
	l.add("key.created", "key_1", `{"role":"agent"}`, "")
	l.add("approval.created", "apr_1", `{"tools":["refund"]}`, `{"args":{"amount":4200,"note":"é \"注\" \ud800"}}`)
	l.add("approval.created", "apr_2", `{"tools":["email"]}`, `{"args":{"to":"ann@example.com"}}`)
	l.add("approval.decided", "apr_1", `{"version":1}`, `{"decisions":[{"type":"approve"}]}`)
	l.add("approval.decided", "apr_2", `{"version":1}`, `{"decisions":[{"type":"reject"}]}`)
	l.erase(3, 5)
	l.add("approval.claimed", "apr_1", `{}`, "")
	return l
}

func (l *testLog) add(eventType, subject, details, body string) {
	entry := audit.Entry{Event: audit.Event{
		Type: eventType, OccurredAt: testTime(), Actor: audit.Actor{Name: "dana", Entrance: audit.API},
		Subject: subject, Details: rawjson.Value(details),
	}}
	if body != "" {
		entry.Content = audit.Content{Salt: fmt.Appendf(nil, "%016d", len(l.entries)), Body: rawjson.Value(body)}
		entry.ContentHash = entry.Content.Hash()
	}
	l.head.Seal(&entry.Event)
	l.entries = append(l.entries, entry)
}

func (l *testLog) at(seq int) *audit.Entry { return &l.entries[seq-1] }

func (l *testLog) erase(seqs ...int) {
	var hashes []string
	for _, seq := range seqs {
		hashes = append(hashes, hex.EncodeToString(l.at(seq).ContentHash))
		l.at(seq).Content = audit.Content{}
	}
	l.add(audit.EventErased, l.at(seqs[0]).Subject, string(must(rawjson.Marshal(map[string]any{"content_hashes": hashes}))), "")
}

// reseal makes the chain consistent again.
func (l *testLog) reseal() {
	l.head = audit.Head{Workspace: l.head.Workspace}
	for i := range l.entries {
		l.head.Seal(&l.entries[i].Event)
	}
}

func (l *testLog) checkpoint(key signing.Key) audit.Checkpoint {
	return must(l.head.Sign(key, testTime()))
}

func (l *testLog) source(_ context.Context, begin func(int64), each func(*audit.Entry) error) (audit.Checkpoint, error) {
	begin(l.head.Seq)
	for i := range l.entries {
		if err := each(&l.entries[i]); err != nil {
			return audit.Checkpoint{}, err
		}
	}
	return l.checkpoint(testKey(1)), nil
}

func (l *testLog) export() string {
	var out strings.Builder
	must(0, Write(context.Background(), &out, l.source))
	return out.String()
}

func splitLines(file string) []string { return strings.Split(strings.TrimSuffix(file, "\n"), "\n") }

func joinLines(lines []string) string { return strings.Join(lines, "\n") + "\n" }

func verify(file string, trust Trust) (*Report, error) {
	return Verify(context.Background(), strings.NewReader(file), trust)
}

// verifySmall is for tests that verify thousands of times, where the full ledger would take most
// of the time, and for those that must fill its search.
func verifySmall(file string, trust Trust) (*Report, error) {
	return verifyWith(context.Background(), strings.NewReader(file), trust, newLedger(256, fewSuspects))
}

const fewSuspects = 16

func expectFault(t *testing.T, file string, trust Trust, line int64, reason string) {
	t.Helper()
	_, err := verify(file, trust)
	if fault, ok := errors.AsType[*Fault](err); !ok || fault.Line != line || !strings.Contains(fault.Reason, reason) {
		t.Errorf("got %v, want a fault on line %d that says %q", err, line, reason)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error that says %q", err, want)
	}
}
