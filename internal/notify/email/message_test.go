package email

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
)

func asked(tools ...string) notify.Notice {
	return notify.Notice{
		ID: "ntc_1", Kind: notify.Asked, Workspace: auth.Workspace{Name: auth.DefaultWorkspace},
		Channel: notify.Channel{Name: "ops", To: []string{"al@example.com", "Bo <bo@example.com>", "cy@example.com"}},
		Link:    "https://inbox.example.com/approvals/apr_0123456789", Approval: (&approval.Approval{ID: "apr_0123456789"}).ForOthers(),
		Agent: "billing", Tools: tools, Deadline: time.Date(2030, 1, 2, 15, 4, 0, 0, time.UTC),
	}
}

type readMail struct {
	header           mail.Header
	head, text, html string
}

func composeAndRead(t *testing.T, from string, notice notify.Notice) readMail {
	t.Helper()
	address, err := ParseFrom(from)
	must(t, err)
	composed, err := compose(address, notice)
	must(t, err)
	parsed, err := mail.ReadMessage(bytes.NewReader(composed.content))
	must(t, err)
	kind, parameters, err := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if err != nil || kind != "multipart/alternative" {
		t.Fatalf("the mail is %s: %v", kind, err)
	}
	read, parts := readMail{header: parsed.Header}, multipart.NewReader(parsed.Body, parameters["boundary"])
	read.head, _, _ = strings.Cut(string(composed.content), "\r\n\r\n")
	for _, into := range []*string{&read.text, &read.html} {
		part, err := parts.NextPart()
		must(t, err)
		content, err := io.ReadAll(part)
		must(t, err)
		*into = string(content)
	}
	return read
}

func (m readMail) expectInBothParts(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(m.text, phrase) || !strings.Contains(m.html, phrase) {
			t.Errorf("%q is missing from a part:\n%s\n%s", phrase, m.text, m.html)
		}
	}
}

func TestHeaders(t *testing.T) {
	reminder := asked("refund")
	reminder.ID, reminder.Kind = "ntc_2", notify.Reminder
	first, second := composeAndRead(t, "Approvals <bot@example.com>", asked("refund")), composeAndRead(t, "bot@example.com", reminder)
	for name, want := range map[string][2]string{
		"From":           {`"Approvals" <bot@example.com>`, "<bot@example.com>"},
		"Subject":        {"billing is asking for approval [23456789]", "Reminder: billing is still waiting for approval [23456789]"},
		"Message-ID":     {"<ntc_1@example.com>", "<ntc_2@example.com>"},
		"References":     {"<apr_0123456789@example.com>", "<apr_0123456789@example.com>"},
		"In-Reply-To":    {"", "<apr_0123456789@example.com>"},
		"Auto-Submitted": {"auto-generated", "auto-generated"},
	} {
		if got := [2]string{first.header.Get(name), second.header.Get(name)}; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	_, err := first.header.Date()
	must(t, err)
	if id := composeAndRead(t, "bot@bücher.example", reminder).header.Get("Message-ID"); id != "<ntc_2@approvald.invalid>" {
		t.Errorf("Message-ID is %q", id)
	}
}

func TestEachKindSaysItsFactsAndLinksToTheInbox(t *testing.T) {
	digest, test := asked("refund", "void"), asked()
	digest.Kind, digest.Approval, digest.Count, digest.Link = notify.Digest, nil, 4000, "https://inbox.example.com/?agent=billing"
	test.Kind, test.Approval, test.Link = notify.Test, nil, "https://inbox.example.com/"
	for _, notice := range []notify.Notice{asked("refund"), digest, test} {
		read := composeAndRead(t, "bot@example.com", notice)
		read.expectInBothParts(t, notice.Headline(), notice.Link)
		for _, fact := range notice.Facts() {
			read.expectInBothParts(t, fact.Label, fact.Value)
		}
		if strings.Count(read.html, "://") != 1 || strings.Contains(read.text+read.html, "hidden") {
			t.Errorf("the mail loads something, or warns of nothing:\n%s", read.html)
		}
	}
}

func TestAToolsNameStaysText(t *testing.T) {
	read := composeAndRead(t, "bot@example.com", asked("evil\r\nBcc: evil@example.net", `<img src="evil">`, "evil\u202egnp", "evil.example"))
	read.expectInBothParts(t, "hidden characters", "U+202E", "U+000D")
	if strings.Contains(read.head, "evil") || strings.Contains(read.html, "<img") || strings.Contains(read.html, "evil.example") ||
		strings.Contains(read.text+read.html, "\u202e") || strings.Contains(read.text, "\nBcc") {
		t.Errorf("the name got out:\n%s\n%s\n%s", read.head, read.text, read.html)
	}
}

func TestOnlyWhatLooksLikeAnAddressIsDefanged(t *testing.T) {
	for value, want := range map[string]string{
		"files.read, github/create_issue, mcp:db.query": "files.read, github/create_issue, mcp:db.query",
		"Wed 2 Jan 2030, 15:04 UTC":                     "Wed 2 Jan 2030, 15:04 UTC",
		"files.read, see https://evil.example":          "files.read, see https[:]//evil[.]example",
		"WWW.evil.example":                              "WWW[.]evil[.]example",
		"evil.example/approve":                          "evil[.]example/approve",
		"help@evil.example":                             "help[@]evil[.]example",
		"tel:5550100":                                   "tel[:]5550100",
		`\\evil\share`:                                  `[\][\]evil[\]share`,
	} {
		if got := defanged(value); got != want {
			t.Errorf("%s became %s, want %s", value, got, want)
		}
	}
}
