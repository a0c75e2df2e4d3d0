package client

import (
	"errors"
	"slices"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	writeReport = `{"path":"/srv/out/a.txt","content":"x"}`
	grantPolicy = `rules:
  - {name: writes, tools: [write_file], effect: review, grants: 8h}
  - {name: pages, tools: [page], effect: review, grants: 20m}
  - {name: drops, tools: [drop], effect: review}
  - {name: small, tools: [refund], effect: allow, budget: {within: 1h, calls: 1}}
`
)

// grants lists all of the workspace's, newest first.
func (ws *cliWorkspace) grants() (grants []*approvald.Grant) {
	ws.T.Helper()
	for g, err := range ws.reviewer.Grants(ws.T.Context(), approvald.GrantOptions{Ended: true, PageSize: 1}) {
		ws.check(err)
		grants = append(grants, g)
	}
	return grants
}

// wantAgreedTo checks that so many grants were given, and that each one's stored sentence was printed whole.
func (ws *cliWorkspace) wantAgreedTo(printed string, count int) {
	ws.T.Helper()
	grants := ws.grants()
	if len(grants) != count || slices.ContainsFunc(grants, func(g *approvald.Grant) bool { return !strings.Contains(printed, " "+g.Sentence+"\n") }) {
		ws.T.Fatalf("want %d grants, got %s after\n%s", count, ws.review("", "grants", "--all").stdout, printed)
	}
}

func TestAGrantFromGivingToEnding(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.review("", "grants").want(0, "No active grants")
	id := ws.create("1", writeReport, "write_file")
	waiting := ws.create("2", `{"path":"/srv/out/b.txt","content":"y"}`, "write_file")
	ws.review("", "show", id).want(0, "Can grant      later calls, for up to 1d", `calls of "write_file" with the same arguments`, `on files directly in`)

	approve := []string{"approve", id, "--grant", "similar", "--scope", "agent", "--for", "90m", "--uses", "5", "--waiting"}
	ws.wantAgreedTo(ws.review("", approve...).want(0, "in any thread, for 1h30m, up to 5 times.", "already waiting", "Grant given").stderr, 1)
	given := ws.grants()[0]
	ws.review("", approve...).want(0, given.ID)
	ws.review("", "approve", id, "--grant", "same").want(exitFailure, "already_closed")
	ws.review("", "show", id).want(0, given.ID+", by dana", given.Sentence)

	named := "dana’s grant (" + given.ID + ")"
	ws.review("", "show", waiting).want(0, "Decided by     "+named, "decided: "+named)
	ws.review("", "list", "--all").want(0, "dana’s grant  write_file")
	ws.ask(t.Context(), "write_file", "--args", writeReport).want(0, "Approved under dana’s grant.")
	ws.review("", "grants").want(0, given.ID+"  billing  dana      2/5", gutter+given.Sentence+"\n")
	ws.review("", "grants", "list", "--json").want(0, `"used": 2`)
	ws.review("", "grants", "--agent", "nobody", "--json").want(0, `"items": []`)
	ws.as(ws.Agent.Key, "", "grants").want(exitFailure, "forbidden")

	ws.review("", "grants", "revoke", "grt_unknown", given.ID).want(exitFailure, "grt_unknown", "not_found", given.ID+" is revoked. It approved 2 calls.")
	ws.review("", "grants", "revoke", given.ID, "--json").want(0, `"status": "revoked"`)
	ws.review("", "grants").want(0, "No active grants")
	ws.review("", "grants", "--all").want(0, "2/5   revoked")
	ws.review("", "grants", "show", given.ID).want(0, "Ended by       dana", "Given with     "+id, given.Sentence)
	ws.admin("", "report").want(0, "Reviews saved: 0 by rules and 2 by grants (67%)")
	for _, args := range [][]string{{"grants", "revoke"}, {"grants", "revoke", " "}, {"grants", "show"}, {"grants", "revok", given.ID}} {
		ws.review("", args...).want(exitFailure)
	}
}

func TestTheSentencesOfABatchAreThoseThatAreStored(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.ApplyPolicy(grantPolicy)
	id := ws.create("1", writeReport, "write_file", "refund", "page")
	ws.wantAgreedTo(ws.review("", "approve", id, "--grant", "same", "--json").want(0, "Grant with action 3", "for 20m.").stderr, 2)
	ws.review("", "grants", "--limit", "1").want(0, "newest 1, and there are more")
}

func TestAFilesGrantIsPutIntoWords(t *testing.T) {
	t.Parallel()
	for _, ballot := range []string{`"reply":"yes"`, `"decisions":[{"type":"approve"}]`} {
		ws := newCLIWorkspace(t)
		id := ws.create("1", `{}`, "page")
		ws.review(`{`+ballot+`,"grant":{"uses":0}}`, "decide", id).want(exitFailure, "/grant/uses")
		ws.wantAgreedTo(ws.review(`{`+ballot+`,"grant":{"uses":1}}`, "decide", id).want(0, ", once.").stderr, 1)
	}
}

func TestAGrantThatCannotBeGivenApprovesNothing(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.ApplyPolicy(grantPolicy)
	id := ws.create("1", `{}`, "page")
	for flags, cause := range map[string]string{
		"--grant all":                 "use same or similar",
		"--grant same --scope world":  "use thread or agent",
		"--grant similar":             `--grant cannot be "similar", since`,
		"--grant same --for 21m":      "--for, in seconds, must be from 1 to 1200",
		"--grant same --for 0":        "--for",
		"--grant same --for 500ms":    "--for",
		"--grant same --uses 0":       "--uses",
		"--grant same --uses 1000001": "--uses must be from 1 to",
		"--for 1h":                    "--for needs --grant",
		"--waiting":                   "--waiting needs --grant",
	} {
		ws.review("", append([]string{"approve", id}, strings.Fields(flags)...)...).want(exitFailure, cause)
	}
	mixed := ws.create("2", `{}`, "page", "drop")
	ws.review("", "approve", mixed, "--grant", "same").want(exitFailure, "action 2", "grants: 8h")
	ws.Freeze(`{"everything":true}`)
	ws.review("", "approve", id, "--grant", "same").want(exitFailure, "frozen")
	ws.review("", "list").want(0, id, mixed)
	ws.wantAgreedTo("", 0)
}

func TestInteractiveReviewOffersAGrant(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.ApplyPolicy(grantPolicy)
	id := ws.create("1", writeReport, "write_file", "drop")
	if screen, _ := ws.typeInto(ws.get(id), "a", "a", "g", "n"); strings.Contains(screen, "[g]rant") {
		t.Errorf("the second action offers none:\n%s", screen)
	}
	toGrant := []string{"a", "r", "", "g"}
	for _, answers := range [][]string{{"q"}, {"", "", "", "", "", ""}, {"", "", "", "", "", "n"}} {
		if screen, err := ws.typeInto(ws.get(id), slices.Concat(toGrant, answers)...); !errors.Is(err, errNothingSent) {
			t.Errorf("%q: got %v after\n%s", answers, err, screen)
		}
	}
	answers := []string{"s", "similar", "agent", "8", "9h", "8h", "0", "3", "maybe", "no", "y"}
	screen, err := ws.typeInto(ws.get(id), slices.Concat(toGrant, answers)...)
	ws.check(err)
	ws.wantAgreedTo(screen, 1)
	given := ws.grants()[0]
	if given.Covers != "similar" || !strings.HasSuffix(given.Sentence, "in any thread, for 8h, up to 3 times.") || strings.Count(screen, "Not taken") != 5 {
		t.Errorf("got %s after\n%s", given.Raw, screen)
	}
}

func TestAnAgentsTextInAGrantStaysText(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{"path":"/srv/a\u202eb/c.txt","content\u001b[2J\nGrant":"x"}`, "write\u202efile")
	results := []result{ws.review("", "show", id), ws.review("", "approve", id, "--grant", "same")}
	given := ws.grants()[0].ID
	for _, r := range append(results, ws.review("", "grants"), ws.review("", "grants", "show", given), ws.review("", "grants", "--json")) {
		if printed := r.want(0).stdout + r.stderr; strings.ContainsAny(printed, "\u202e\x1b") {
			t.Errorf("got %q", printed)
		}
	}
}

func TestWhatABudgetHadSpentIsShown(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.ApplyPolicy(grantPolicy)
	ws.ask(t.Context(), "refund").want(0, "Approved by the rule small")
	id, wait := ws.startAsking(t.Context(), "refund")
	spent := ws.get(id).Reviews[0].Rules[0].Note
	ws.review("", "show", id).want(0, "Note           "+spent, "budget")
	ws.review("", "approve", id, "--grant", "same").want(exitFailure, "no grant can be given")
	ws.review("", "approve", id).want(0)
	wait().want(0, "allows this only within its budget") // The agent is not told the sums.
}
