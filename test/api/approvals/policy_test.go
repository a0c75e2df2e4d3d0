package approvals

import (
	"crypto/sha256"
	"fmt"
	"net/url"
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

func (o *office) putPolicy(document string) *response {
	o.t.Helper()
	return o.admin().Do("PUT", policyPath, document)
}

func (o *office) enact(rules ...string) {
	o.t.Helper()
	o.putPolicy(rulesOf(rules...)).Want(200)
}

// refundOf is a refund of so many cents, in a thread of its own.
func refundOf(cents string) string {
	return ownThread(with(refund, "/action_requests/0/args/amount_cents", cents))
}

func TestEachNewDocumentIsAVersion(t *testing.T) {
	o := newOffice(t)
	admin, first, second := o.admin(), "# Kept as it was sent.\n"+rulesOf(smallRefunds), rulesOf(hugeRefunds)
	o.want(admin.Get(policyPath).Want(200), "version", "0", "source", `""`, "document/rules", `[]`, "applied_at", absent)
	o.want(o.ask(refund), "policy_version", absent, "reviews", absent)

	applied := admin.Do("PUT", policyPath+"?if_version=0", first).Want(200)
	o.want(applied, "version", "1", "source", quote(first), "document/rules/0/name", `"small"`, "applied_by", `"ada"`)
	o.wantNoChange(func() {
		o.wantSame(admin.Get(policyPath), applied)
		o.wantSame(admin.Do("PUT", policyPath, first), applied)
		o.wantSame(admin.Do("PUT", policyPath+"?if_version=0", first), applied) // A retry whose reply was lost.
		o.wantProblem(admin.Do("PUT", policyPath+"?if_version=0", second), 409, "stale_version")
		o.wantProblem(admin.Do("PUT", policyPath+"?if_version=2", second), 409, "stale_version")
	})
	o.want(admin.Do("PUT", policyPath+"?if_version=1", second).Want(200), "version", "2")
	o.want(o.putPolicy(first).Want(200), "version", "3")
	o.wantSame(admin.Get(policyPath+"?version=1"), applied)
	o.wantProblem(admin.Get(policyPath+"?version=4"), 404, "not_found")
	o.want(officeOn(t, o.server).admin().Get(policyPath).Want(200), "version", "0")
}

func TestOneOfManyConditionalAppliesWins(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	o.wantStatuses(together(6, func(i int) *response {
		return admin.Do("PUT", policyPath+"?if_version=0", rulesOf(fmt.Sprintf("name: r%d, effect: deny", i)))
	}), map[int]int{200: 1, 409: 5})
}

// wantStatuses takes how many replies must have each status.
func (o *office) wantStatuses(replies []*response, want map[int]int) {
	o.t.Helper()
	got := map[int]int{}
	for _, reply := range replies {
		got[reply.Status]++
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		o.t.Errorf("got the statuses %v, want %v", got, want)
	}
}

func TestABadDocumentNamesItsLineAndLeavesTheOld(t *testing.T) {
	o := newOffice(t)
	admin, old := o.admin(), o.putPolicy(rulesOf(smallRefunds)).Want(200)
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
		o.wantNoChange(func() {
			for _, reply := range []*response{admin.Do("PUT", policyPath, bad.document), admin.Post(policyPath+"/test", bad.document)} {
				o.wantProblem(reply, 422, "invalid_body")
				o.wantMention(reply, "detail", "line "+strconv.Itoa(bad.line), bad.cause)
			}
		})
	}
	o.wantSame(admin.Get(policyPath), old)
	o.want(o.ask(refundOf("5")), "status", `"decided"`)
}

func TestADocumentWorksAsEditorsSaveIt(t *testing.T) {
	o := newOffice(t)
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
		o.run(name, func(o *office) {
			applied := o.admin().Do("PUT", policyPath, document, "Content-Type", "application/x-www-form-urlencoded").Want(200)
			denied := o.ask(ownThread(refund))
			o.want(denied, "policy_version", string(applied.At("version")), "decided_by", `["rule:stop"]`)
			o.wantMention(denied, "decisions/0/message", "Zoë said no")
		})
	}
}

func TestAPolicyHoldsAtOnceOnAnotherReplica(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	far := o.server.Replica().WithKey(o.agent.Key)
	for version, effect := range []string{"allow", "deny", "review", "allow", "review", "deny"} {
		o.enact("name: all, effect: " + effect)
		o.want(far.Post("/v1/approvals", ownThread(refund)).Want(201),
			"policy_version", strconv.Itoa(version+1), "reviews/0/rules/0/effect", quote(effect))
	}
}

func TestAnApprovalKeepsItsPolicyVersion(t *testing.T) {
	o := newOffice(t)
	o.enact(hugeRefunds, anyTwo)
	asked := o.ask(refund)
	for version := range 6 { // More than a replica keeps compiled.
		o.enact(fmt.Sprintf(`name: r%d, when: 'args.amount_cents == 7', effect: deny`, version), "name: rest, effect: allow")
		o.want(o.ask(ownThread(refund)), "status", `"decided"`)
	}
	o.wantSame(o.post(refund).Want(200), asked)
	o.wantFaultAt(voteOn(o.reviewer, asked, 1, editTo(1000000)), "/decisions/0/edited_action/args")
	o.want(voteOn(o.reviewer, asked, 1, editTo(7)).Want(200), "status", `"pending"`, "policy_version", "1")
	o.want(voteOn(o.member("erin"), asked, 2, approve).Want(200), "status", `"decided"`)
}

func TestApplyingIsAuditedWithItsOptOuts(t *testing.T) {
	o := newOffice(t)
	document := rulesOf("name: own, tools: [a], effect: review, self_review: true", "name: quiet, effect: review, expires_in: 1h, on_timeout: allow")
	o.putPolicy(document).Want(200)
	viewer := o.as(auth.Viewer, "vic")
	var found *response
	servertest.Eventually(t, "the event", func() bool {
		for _, event := range viewer.Get("/v1/events").Want(200).At("items").Elements() {
			if event.Get("type").Text() == "policy.applied" {
				found = &response{Body: event}
			}
		}
		return found != nil
	})
	o.want(found, "actor", `"ada"`, "details/version", "1", "details/self_review", `["own"]`, "details/on_timeout_allow", `["quiet"]`,
		"details/sha256", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(document))))
}

func TestAQuorumThatNobodyCanMeetIsWarnedOf(t *testing.T) {
	o := newOffice(t)
	o.member("fay", "finance")
	o.wantMention(o.putPolicy(rulesOf(twoOfFinance)).Want(200), "warnings/0", "line 2", "large")
	o.member("finn", "finance")
	o.want(o.admin().Get(policyPath), "warnings", `[]`)
}

func TestNoOddPolicyOrParameterYieldsA500(t *testing.T) {
	o, m := newOffice(t), newMutator()
	admin, valid := o.admin(), rulesOf(smallRefunds)
	o.reach("decided", refund)
	for _, value := range []string{"\x00", "\xff", "", "-1", "0", "1.5", "2147483648", "9223372036854775807", "99999999999999999999", "0000-01-01"} {
		value = url.QueryEscape(value)
		o.survives(admin.Get(policyPath+"?version="+value), value)
		o.survives(admin.Do("PUT", policyPath+"?if_version="+value, valid), value)
		o.survives(admin.Post(policyPath+"/test?limit="+value, valid), value)
		o.survives(admin.Post(policyPath+"/test?created_after="+value, valid), value)
	}
	o.wantProblem(admin.Do("PUT", policyPath+"?if_version=-1", valid), 422, "invalid_parameter")
	o.wantProblem(admin.Do("PUT", policyPath, valid+"#"+strings.Repeat("x", 1<<20)), 422, "invalid_body")

	const seed = `{"repeats":{"max_rejections":1,"within":"1h"},"rules":[` +
		`{"name":"no","agents":["bill*"],"when":"args.amount_cents == 1","effect":"deny","reason":"No"},` +
		`{"name":"two","tools":["refund_*"],"effect":"review","reviewers":["finance"],"quorum":2,"allowed_decisions":["approve","reject"],` +
		`"expires_in":"4h","redact":["/order_id"],"self_review":true,"on_timeout":"allow"}]}`
	try := func(document string) {
		if o.survives(admin.Do("PUT", policyPath, document), document) {
			o.survives(admin.Post(policyPath+"/test?limit=3", document), document)
			o.survives(o.post(refundOf("1")), document)
			o.survives(o.post(refundOf("2")), document)
			o.survives(o.reviewer.Get("/v1/approvals?order=desc&limit=2"), document)
		}
	}
	for _, pointer := range pointersInto(seed) {
		for _, value := range []string{`"a\u0000"`, `"/\ud800"`, "2147483648", "1e400", `"9999999999h"`} {
			try(with(seed, pointer, value))
		}
	}
	for range 150 {
		try(m.mutate(seed))
	}
}
