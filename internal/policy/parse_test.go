package policy

import (
	"encoding/binary"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const refunds = `rules:
  - name: small-refunds
    tools: [refund_order]            # globs; likewise agents
    when: args.amount_cents > 0 && args.amount_cents < 1000   # CEL
    effect: allow                    # allow | deny | review
  - name: large-refunds
    tools: ["refund_*"]
    effect: review
    reviewers: [finance]             # groups
    quorum: 2
    allowed_decisions: [approve, reject]
    expires_in: 4h
    redact: [/card_number]           # JSON pointers
`

func mustParse(t testing.TB, document string) *Policy {
	t.Helper()
	policy, err := Parse([]byte(document))
	if err != nil {
		t.Fatalf("%v\nin %.500s", err, document)
	}
	return policy
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(charset.Mark + text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func TestRefundsExample(t *testing.T) {
	policy := mustParse(t, refunds)
	want := []Rule{{
		Name: "small-refunds", Line: 2, Tools: []string{"refund_order"}, Effect: Allow, Quorum: 1,
		When: "args.amount_cents > 0 && args.amount_cents < 1000",
	}, {
		Name: "large-refunds", Line: 6, Tools: []string{"refund_*"}, Effect: Review, Quorum: 2,
		Reviewers: []string{"finance"}, AllowedDecisions: []string{"approve", "reject"},
		ExpiresIn: 4 * time.Hour, Redact: []string{"/card_number"},
	}}
	if !reflect.DeepEqual(policy.Rules, want) || policy.Repeats != (Repeats{}) || policy.Warnings() != nil {
		t.Errorf("got %+v", policy)
	}
	for amount, rule := range map[string]int{"999": 0, "1000": 1, "0": 1, "-5": 1, `"5"`: 1, "null": 1} {
		match := policy.Match(Call{Tool: "refund_order", Args: rawjson.Value(`{"amount_cents":` + amount + `}`)})
		if match.Rule != &policy.Rules[rule] {
			t.Errorf("%s matched %+v", amount, match)
		}
	}
}

func TestWaysOfSavingADocument(t *testing.T) {
	plain := mustParse(t, refunds)
	crlf := strings.ReplaceAll(refunds, "\n", "\r\n")
	for name, c := range map[string]struct{ document, text string }{
		"mark":      {charset.Mark + refunds, refunds},
		"two marks": {charset.Mark + charset.Mark + refunds, refunds},
		"CRLF":      {crlf, crlf},
		"UTF-16LE":  {inUTF16(crlf+"# 😀", binary.LittleEndian), crlf + "# 😀"},
		"UTF-16BE":  {inUTF16(refunds, binary.BigEndian), refunds},
	} {
		if text, err := Decode([]byte(c.document)); err != nil || text != c.text {
			t.Errorf("%s: decoded as %q, %v", name, text, err)
		}
		if got := mustParse(t, c.document); !reflect.DeepEqual(got.Rules, plain.Rules) {
			t.Errorf("%s: got %+v", name, got.Rules)
		}
	}
}

func TestAcceptedDocumentsAndTheirJSON(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{"rules: []", `{"rules":[]}`},
		{"---\nrules: []\n---\n", `{"rules":[]}`},
		{"rules: []\nrepeats: {max_rejections: 3}", `{"rules":[],"repeats":{"max_rejections":3,"within":"1h"}}`},
		{"rules: []\nrepeats: {max_rejections: 1, within: 90}", `{"rules":[],"repeats":{"max_rejections":1,"within":"1m30s"}}`},
		{
			"{\n\t\"rules\": [{\"name\": \"\\ud83d\\ude00\",\n\t\t\"effect\":\"deny\", \"reason\": \"null\", \"redact\": [\"\\/a\"]}]\n}",
			`{"rules":[{"name":"😀","effect":"deny","reason":"null","redact":["/a"]}]}`,
		},
		{
			"rules: [{name: 007, tools: true, agents: Bot, effect: allow, redact: /a/*/b~0}]",
			`{"rules":[{"name":"007","tools":["true"],"agents":["Bot"],"effect":"allow","redact":["/a/*/b~0"]}]}`,
		},
		{
			"rules: [{name: a, effect: review, reviewers: [Ops, OPS], quorum: 20.0, expires_in: 36h, self_review: True, on_timeout: allow}]",
			`{"rules":[{"name":"a","effect":"review","reviewers":["ops"],"quorum":20,"expires_in":"1d12h","self_review":true,"on_timeout":"allow"}]}`,
		},
		{
			"rules: [{name: a, effect: review, quorum: 1, self_review: false, on_timeout: expire, allowed_decisions: reject}]",
			`{"rules":[{"name":"a","effect":"review","allowed_decisions":["reject"]}]}`,
		},
		{
			"rules:\n- &base {name: a, tools: &t [x], effect: deny}\n- {name: b, <<: *base}\n- {name: c, agents: *t, effect: deny}",
			`{"rules":[{"name":"a","tools":["x"],"effect":"deny"},{"name":"b","tools":["x"],"effect":"deny"},{"name":"c","agents":["x"],"effect":"deny"}]}`,
		},
		{
			"rules:\n- name: a\n  when: >\n    !has(args.a)\n  effect: deny\n- {name: b, when: &w '!true', effect: deny}",
			`{"rules":[{"name":"a","when":"!has(args.a)","effect":"deny"},{"name":"b","when":"!true","effect":"deny"}]}`,
		},
	} {
		for _, document := range []string{c.document, c.want} {
			if got := string(mustParse(t, document).JSON()); got != c.want {
				t.Errorf("%s\n got %s\nwant %s", document, got, c.want)
			}
		}
	}
}

func TestEveryKeyReadsDurationsAlike(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1": time.Second, "007s": 7 * time.Second, "1h30m": 90 * time.Minute, "1h 30m": 90 * time.Minute, "1.5h": 90 * time.Minute,
		"1d12h": 36 * time.Hour, "90d": 90 * duration.Day, "7776000": 90 * duration.Day, "0d1h0m0s": time.Hour,
	} {
		policy := mustParse(t, strings.ReplaceAll(`rules:
- {name: a, effect: review, expires_in: X}
- {name: b, effect: review, remind: X}
- {name: c, effect: review, escalate: {after: X, notify: ops}}
repeats: {max_rejections: 1, within: X}`, "X", text))
		rules := policy.Rules
		for key, got := range map[string]time.Duration{
			"expires_in": rules[0].ExpiresIn, "remind": rules[1].EscalationSchedule[0].After,
			"after": rules[2].EscalationSchedule[0].After, "within": policy.Repeats.Within,
		} {
			if got != want {
				t.Errorf("%s: %s is %v, want %v", key, text, got, want)
			}
		}
	}
	for _, text := range []string{"0", "-1s", "500ms", "90d1s", "7776001", "1h30", "1M", "1w", "4 hours", "213504d"} {
		expectFault(t, "rules: [{name: a, effect: review, expires_in: "+text+"}]", "/rules/0/expires_in", 1, "1s to 90d")
	}
}
