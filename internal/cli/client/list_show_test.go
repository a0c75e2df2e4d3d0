package client

import (
	"bufio"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/cli/output"
)

func TestListFilters(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.review("", "list").want(0, "No pending approvals", "--all")
	refund, closed := ws.create("1", `{"cents":1}`, "refund"), ws.create("2", `{}`, "refund", "email")
	other := ws.Ask(`{"thread_id":"t2","labels":{"url":"a:b"},"interrupt":{"id":"i","value":"Ship it?"}}`).ID()
	ws.review("", "cancel", closed).want(0, "is cancelled")
	ws.review("", "list", "-a").want(0, `refund {"cents": 1}`, "2 actions: refund, email", `"Ship it?"`)
	for flags, want := range map[string][]string{
		"":                                   {refund, other},
		"--all --order desc":                 {other, closed, refund},
		"--status cancelled,expired":         {closed},
		"--status all --tool email":          {closed},
		"--thread-id t2 --agent billing":     {other},
		"--label url=a:b":                    {other},
		"--created-after 1h --limit 1":       {refund},
		"--created-before 2020-01-01 --json": nil,
	} {
		printed := ws.review("", append([]string{"list"}, strings.Fields(flags)...)...).want(0).stdout
		if got := regexp.MustCompile(`apr_\w+`).FindAllString(printed, -1); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", flags, got, want)
		}
	}
}

func TestOnlyATableIsCutShortByDefault(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	for i := range defaultTableRows + 1 {
		ws.create(fmt.Sprint(i), `{}`, "a")
	}
	if table := ws.review("", "list").want(0, "there are more").stdout; strings.Count(table, "apr_") != defaultTableRows {
		t.Errorf("got\n%s", table)
	}
	var page struct{ Items []json.RawMessage }
	ws.check(json.Unmarshal([]byte(ws.review("", "list", "--json").want(0).stdout), &page))
	if len(page.Items) != defaultTableRows+1 {
		t.Errorf("got %d items", len(page.Items))
	}
}

const misleading = `{
	"thread_id": "t\u202e", "interrupt_id": "i\u200b", "labels": {"k": "v\u202e"}, "context": "FAKE\u001b[2J\ud801",
	"metadata": {"m": "\u009b"},
	"action_requests": [{"name": "pay\u202e", "description": "ok\nFAKE\r\u2028FAKE\ud802",
		"args": {"z": 9007199254740993, "a": 1.0, "to": "caf\u00e9\nFAKE` + "\u202e" + `\ud800"}}],
	"review_configs": [{"action_name": "pay\u202e", "allowed_decisions": ["approve"]}]}`

func TestAgentTextNeverReachesTheTerminalRaw(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.Ask(misleading).ID()
	for _, got := range []result{
		ws.review("", "show", id).want(0, "<U+D800>", "<U+D801>", "<U+D802>", "café", "own claim", hiddenWarning),
		ws.review("", "show", id, "--json").want(0, `"z": 9007199254740993`, `"a": 1.0`, `\u202e\ud800`, `\ud802`),
		ws.review("", "list").want(0, "pay<U+202E>", "Warning: "+id),
		ws.review("", "list", "--json").want(0, `9007199254740993`, `\ud801`),
		ws.review("", "decide", id, "reject").want(exitFailure),
	} {
		if text := got.stdout + got.stderr; strings.ContainsAny(text, "\x1b\r\u009b\u200b\u2028\u202e\ufffd") || strings.Contains(text, "\nFAKE") {
			t.Errorf("got %+q", text)
		}
	}
}

func TestLongTextIsWrappedInFull(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{"command":"`+strings.Repeat("语", 5000)+`"}`, strings.Repeat("语", 100))
	var screen strings.Builder
	ws.check(show(&sheet{out: &screen, columns: 60, text: bufio.NewWriter(&screen)}, ws.get(id), nil))
	for line := range strings.Lines(screen.String()) {
		if output.Width(strings.TrimSuffix(line, "\n")) > 60 || strings.Contains(line, "语") && !strings.HasPrefix(line, gutter) {
			t.Fatalf("got the line %q", line)
		}
	}
	asked, _, _ := strings.Cut(screen.String(), "Can grant") // The offer names the tool again.
	if got := strings.Count(asked, "语"); got != 5100 {
		t.Errorf("%d of 5100 characters are shown", got)
	}
}

func TestSettingsComeFromTheEnvironmentAndStayOutOfHelp(t *testing.T) {
	ws := newCLIWorkspace(t)
	t.Setenv("APPROVALD_URL", ws.url)
	t.Setenv("APPROVALD_KEY", ws.Reviewer.Key)
	execute(t.Context(), t, "", nil, "list").want(0, "No pending")
	for _, command := range Commands() {
		if help := execute(t.Context(), t, "", nil, command.Name(), "--help").want(0); strings.Contains(help.stdout, ws.Reviewer.Key) {
			t.Errorf("%s prints the key", command.Name())
		}
	}
	t.Setenv("APPROVALD_KEY", "")
	execute(t.Context(), t, "", nil, "list").want(exitFailure, "APPROVALD_KEY")
}
