package export

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maskedLog withholds its first entry, shows its second and third, and has erased its fourth.
func maskedLog() *testLog {
	l := newLog()
	l.add("approval.created", "apr_1", `{"maskable":true}`, `{"card":"4242"}`)
	l.add("approval.created", "apr_2", `{"maskable":true}`, `{"amount":1}`)
	l.add("approval.created", "apr_3", `{}`, `{"amount":2}`)
	l.add("approval.created", "apr_4", `{"maskable":true}`, `{"card":"5555"}`)
	l.erase(4)
	l.add("approval.claimed", "apr_1", `{"maskable":true}`, "")
	l.at(1).Withhold()
	return l
}

func TestWithheldContentIsCountedApartFromErased(t *testing.T) {
	file := maskedLog().export()
	if first := splitLines(file)[0]; !strings.HasSuffix(first, `,"withheld":true}`) || strings.Contains(first, "salt") || strings.Contains(first, "card") {
		t.Errorf("got %s", first)
	}
	if report := must(verify(file, Trust{})); report.Contents != 2 || report.Erased != 1 || report.Withheld != 1 {
		t.Errorf("got %+v", report)
	}
	if rows := rowsOf(maskedLog()); rows[0]["withheld"] != "'true" || rows[0]["content"] != "" || rows[3]["withheld"] != "" {
		t.Errorf("got rows %v", rows)
	}
}

func TestAFalseMarkOfWithheldIsNamed(t *testing.T) {
	for _, test := range []struct {
		name   string
		tamper func(*testLog)
		line   int64
		reason string
	}{
		{"not maskable", func(l *testLog) { l.at(3).Withhold() }, 3, "do not say maskable"},
		{"made maskable", func(l *testLog) {
			l.at(3).Details = rawjson.Value(`{"maskable":true}`)
			l.at(3).Withhold()
		}, 3, "do not match its hash"},
		{"maskable only within", func(l *testLog) {
			l.at(1).Details = rawjson.Value(`{"maskable":false,"rules":{"maskable":true}}`)
			l.reseal()
		}, 1, "do not say maskable"},
		{"beside content", func(l *testLog) { l.at(2).Withheld = true }, 2, "it has content"},
		{"with no hash", func(l *testLog) { l.at(6).Withheld = true }, 6, "never had content"},
		{"erased", func(l *testLog) { l.at(4).Withheld = true }, 5, "no earlier entry lacks"},
		{"mark removed", func(l *testLog) { l.at(1).Withheld = false }, 1, "no later erasure"},
		{"deleted before it was withheld", func(l *testLog) {
			l.at(2).Content = audit.Content{}
			l.at(2).Withhold()
		}, 2, "no later erasure"},
		{"changed before it was withheld", func(l *testLog) {
			l.at(2).Content.Body = rawjson.Value(`{"amount":9}`)
			l.at(2).Withhold()
		}, 2, "no later erasure"},
	} {
		t.Run(test.name, func(t *testing.T) {
			log := maskedLog()
			test.tamper(log)
			expectFault(t, log.export(), Trust{}, test.line, test.reason)
		})
	}
	for _, value := range []string{`false`, `null`, `"true"`} {
		expectFault(t, strings.Replace(maskedLog().export(), `"withheld":true`, `"withheld":`+value, 1), Trust{}, 1, "must be true")
	}
}
