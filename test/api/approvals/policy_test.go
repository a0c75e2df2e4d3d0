package approvals

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const policyPath = "/v1/policy"

const (
	smallRefunds = `name: small, tools: [refund_order], when: 'args.amount_cents > 0 && args.amount_cents < 1000', effect: allow`
	hugeRefunds  = `name: huge, tools: [refund_order], when: 'args.amount_cents >= 1000000', effect: deny, reason: Too much.`
	twoOfFinance = `name: large, tools: ["refund_*"], effect: review, reviewers: [finance], quorum: 2`
	anyTwo       = `name: two, tools: [refund_order], effect: review, quorum: 2`
)

// rulesOf makes a document with one rule a line, from line 2.
func rulesOf(rules ...string) string {
	return "rules:\n  - {" + strings.Join(rules, "}\n  - {") + "}\n"
}

func putPolicy(ws *servertest.Workspace, document string) *response {
	ws.T.Helper()
	return ws.Admin.Do("PUT", policyPath, document)
}

func enact(ws *servertest.Workspace, rules ...string) {
	ws.T.Helper()
	putPolicy(ws, rulesOf(rules...)).Want(200)
}

// refundOf is a refund of so many cents, in a thread of its own.
func refundOf(cents string) string {
	return ownThread(with(refund, "/action_requests/0/args/amount_cents", cents))
}

func TestEachNewDocumentIsAVersion(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin, first, second := ws.Admin, "# Kept as it was sent.\n"+rulesOf(smallRefunds), rulesOf(hugeRefunds)
	admin.Get(policyPath).Want(200).WantJSON("version", "0", "source", `""`, "document/rules", `[]`, "applied_at", absent)
	ws.Ask(refund).WantJSON("policy_version", absent, "reviews", absent)

	applied := admin.Do("PUT", policyPath+"?if_version=0", first).Want(200)
	applied.WantJSON("version", "1", "source", quote(first), "document/rules/0/name", `"small"`, "applied_by", `"root"`)
	wantNoChange(ws, func() {
		admin.Get(policyPath).WantSameAs(applied)
		admin.Do("PUT", policyPath, first).WantSameAs(applied)
		admin.Do("PUT", policyPath+"?if_version=0", first).WantSameAs(applied) // A retry whose reply was lost.
		admin.Do("PUT", policyPath+"?if_version=0", second).WantProblem(409, "stale_version")
		admin.Do("PUT", policyPath+"?if_version=2", second).WantProblem(409, "stale_version")
	})
	admin.Do("PUT", policyPath+"?if_version=1", second).Want(200).WantJSON("version", "2")
	putPolicy(ws, first).Want(200).WantJSON("version", "3")
	admin.Get(policyPath + "?version=1").WantSameAs(applied)
	admin.Get(policyPath+"?version=4").WantProblem(404, "not_found")
	servertest.NewWorkspace(t, ws.Server).Admin.Get(policyPath).Want(200).WantJSON("version", "0")
}

func TestOneOfManyConditionalAppliesWins(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	wantStatuses(ws, together(6, func(i int) *response {
		return admin.Do("PUT", policyPath+"?if_version=0", rulesOf(fmt.Sprintf("name: r%d, effect: deny", i)))
	}), map[int]int{200: 1, 409: 5})
}

// wantStatuses takes how many replies must have each status.
func wantStatuses(ws *servertest.Workspace, replies []*response, want map[int]int) {
	ws.T.Helper()
	got := map[int]int{}
	for _, reply := range replies {
		got[reply.Status]++
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		ws.T.Errorf("got the statuses %v, want %v", got, want)
	}
}

func TestABadDocumentNamesItsLineAndLeavesTheOld(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin, old := ws.Admin, putPolicy(ws, rulesOf(smallRefunds)).Want(200)
	const head = "rules:\n  - name: a\n"
	for _, bad := range []struct {
		document string
		line     int
		cause    string
	}{
		{head + "    effect: alow\n", 3, "allow"},
		{head + "    effect: review\n    qorum: 2\n", 4, "quorum"},
		{head + "    effect: allow\n    when: args.x >\n", 4, "when"},
		{head + "    effect: allow\n    when: arg.x > 1\n", 4, "arg"},
		{head + "    effect: review\n    quorum: 99999999999999999999\n", 4, "quorum"},
		{head + "    effect: review\n    expires_in: 99999999999999999999d\n", 4, "expires_in"},
		{head + "    effect: review\n    on_timeout: allow\n", 4, "expires_in"},
		{head + "    effect: review\n    redact: [card]\n", 4, "/"},
		{head + "    effect: deny\n  - name: a\n    effect: deny\n", 4, "name"},
		{head + "\teffect: deny\n", 3, "tab"},
		{head + "    effect: deny # \x00\n", 3, "NUL"},
		{head + "    effect: deny # caf\xe9\n", 3, "UTF-8"},
		{"rules:\r\n  - name: a\r\n    effect: alow\r\n", 3, "allow"},
		{"{\"rules\": [\n{\"name\": \"a\",\n\"effect\": \"alow\"}]}", 3, "allow"},
		{"", 1, "empty"},
	} {
		wantNoChange(ws, func() {
			for _, reply := range []*response{admin.Do("PUT", policyPath, bad.document), admin.Post(policyPath+"/test", bad.document)} {
				reply.WantProblem(422, "invalid_body")
				reply.WantMention("detail", "line "+strconv.Itoa(bad.line), bad.cause)
			}
		})
	}
	admin.Get(policyPath).WantSameAs(old)
	ws.Ask(refundOf("5")).WantJSON("status", `"decided"`)
}

func TestADocumentWorksAsEditorsSaveIt(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const yaml = "rules:\n  - name: stop\n    when: >\n      args.amount_cents\n      > 10\n    effect: deny\n    reason: Zoë said no\n"
	const json = "{\n\t\"rules\": [\n\t\t{\"name\": \"stop\", \"effect\": \"deny\", \"reason\": \"Zo\\u00eb said no\"}\n\t]\n}\n"
	for name, document := range map[string]string{
		"BOM":            encode(t, unicode.UTF8BOM, yaml),
		"CRLF":           strings.ReplaceAll(yaml, "\n", "\r\n"),
		"tabs in a line": strings.ReplaceAll(yaml, ": ", ":\t"),
		"UTF-16LE":       encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(yaml, "\n", "\r\n")),
		"UTF-16BE":       encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), yaml),
		"JSON with tabs": json,
		"JSON with BOM":  encode(t, unicode.UTF8BOM, strings.ReplaceAll(json, "\n", "\r\n")),
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			applied := ws.Admin.Do("PUT", policyPath, document, "Content-Type", "application/x-www-form-urlencoded").Want(200)
			denied := ws.Ask(ownThread(refund))
			denied.WantJSON("policy_version", string(applied.At("version")), "decided_by", `["rule:stop"]`)
			denied.WantMention("decisions/0/message", "Zoë said no")
		})
	}
}

func TestAPolicyHoldsAtOnceOnAnotherReplica(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	far := ws.Replica().WithKey(ws.Agent.Key)
	for version, effect := range []string{"allow", "deny", "review", "allow", "review", "deny"} {
		enact(ws, "name: all, effect: "+effect)
		far.Post("/v1/approvals", ownThread(refund)).Want(201).WantJSON(
			"policy_version", strconv.Itoa(version+1), "reviews/0/rules/0/effect", quote(effect))
	}
}

func TestAnApprovalKeepsItsPolicyVersion(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, hugeRefunds, anyTwo)
	asked := ws.Ask(refund)
	for version := range 6 { // More than a replica keeps compiled.
		enact(ws, fmt.Sprintf(`name: r%d, when: 'args.amount_cents == 7', effect: deny`, version), "name: rest, effect: allow")
		ws.Ask(ownThread(refund)).WantJSON("status", `"decided"`)
	}
	ws.TryAsk(refund).Want(200).WantSameAs(asked)
	voteOn(ws.Reviewer, asked, 1, editTo(1000000)).WantFaultAt("/decisions/0/edited_action/args")
	voteOn(ws.Reviewer, asked, 1, editTo(7)).Want(200).WantJSON("status", `"pending"`, "policy_version", "1")
	voteOn(ws.As(auth.Reviewer, "erin"), asked, 2, approve).Want(200).WantJSON("status", `"decided"`)
}

func TestApplyingIsAuditedWithItsOptOuts(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	document := rulesOf("name: own, tools: [a], effect: review, self_review: true", "name: quiet, effect: review, expires_in: 1h, on_timeout: allow")
	putPolicy(ws, document).Want(200)
	viewer := ws.As(auth.Viewer, "vic")
	var found *response
	servertest.Eventually(t, "the event", func() bool {
		for _, event := range viewer.Get("/v1/events").Want(200).At("items").Elements() {
			if event.Get("type").Text() == "policy.applied" {
				found = servertest.Document(ws.T, event)
			}
		}
		return found != nil
	})
	found.WantJSON("actor", `"root"`, "details/version", "1", "details/self_review", `["own"]`, "details/on_timeout_allow", `["quiet"]`,
		"details/sha256", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(document))))
}

func TestAQuorumThatNobodyCanMeetIsWarnedOf(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.As(auth.Reviewer, "fay", "finance")
	putPolicy(ws, rulesOf(twoOfFinance)).Want(200).WantMention("warnings/0", "line 2", "large")
	ws.As(auth.Reviewer, "finn", "finance")
	ws.Admin.Get(policyPath).WantJSON("warnings", `[]`)
}
