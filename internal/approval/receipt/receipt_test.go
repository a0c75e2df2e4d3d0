package receipt

import (
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Tool servers in other languages are written against the table, so the test reads it from there.
func TestTheDocumentedVectorsHold(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/receipts.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| `(\\{.*)` \\| `(.*)` \\| `(.*)` \\|\r?$").FindAllSubmatch(page, -1)
	if len(rows) < 10 {
		t.Fatalf("found only %d vectors", len(rows))
	}
	for _, row := range rows {
		args, err := rawjson.Parse(row[1])
		if err != nil {
			t.Fatal(err)
		}
		canonical, want := row[2], string(row[3])
		if got := ArgsDigest(args); got != want {
			t.Errorf("the digest of %s is %s, want %s", args, got, want)
		}
		if got := fmt.Sprintf("sha256:%x", sha256.Sum256(canonical)); got != want {
			t.Errorf("%s hashes to %s, want %s", canonical, got, want)
		}
	}
}

func TestACallMustMatchBothTheReceiptAndTheRecordInTime(t *testing.T) {
	signed, altered, expiry := rawjson.Value(`{"amount":10}`), rawjson.Value(`{"amount":99}`), time.Unix(1000, 0)
	claims := Claims{Name: "pay", ArgsDigest: ArgsDigest(signed), ExpiresAt: expiry.Unix()}
	inTime := expiry.Add(-time.Microsecond)
	for name, c := range map[string]struct {
		tool           string
		stored, called rawjson.Value
		now            time.Time
		want           problem.Code
	}{
		"at the last moment":       {"pay", signed, signed, inTime, ""},
		"at its expiry":            {"pay", signed, signed, expiry, problem.ReceiptExpired},
		"only as signed":           {"pay", altered, signed, inTime, problem.ReceiptMismatch},
		"only as stored":           {"pay", altered, altered, inTime, problem.ReceiptMismatch},
		"only the stored tool too": {"drop", signed, signed, inTime, problem.ReceiptMismatch},
	} {
		a := &approval.Approval{Status: approval.Decided, HolderHash: []byte{1}, AsOf: c.now}
		a.Actions, a.Decisions = []approval.Action{{Name: c.tool, Args: c.stored}}, []approval.Decision{{Type: approval.Approve}}
		change, err := claims.Redeem(a, c.tool, c.called)
		if allowed := c.want == ""; allowed != (change.Event != "") || allowed != (err == nil) || !allowed && !problem.Is(err, c.want) {
			t.Errorf("%s: got the event %q and %v, want %q", name, change.Event, err, c.want)
		}
	}
}
