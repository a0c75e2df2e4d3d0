package approvals

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const maskedCodes = `name: codes, effect: review, redact: [/cvv, /otp]`

// The guesses have letters, so that no id or time holds one by chance.
const rightGuess, wrongGuess = "Z3Q", "Z4Q"

var varying = regexp.MustCompile(`apr_\w+|\d{4}-\d\d-\d\dT[\d:.]+Z|"(request_id|thread_id|hash|prev_hash|content_hash)":"[^"]*"|"seq":\d+`)

// wantSameReplies runs a story once for each guess. What it is told must differ only by the guess itself.
func (o *office) wantSameReplies(story func(o *office, guess string) []*response) {
	o.t.Helper()
	var told [2]string
	for i, guess := range []string{rightGuess, wrongGuess} {
		for _, reply := range story(officeOn(o.t, o.server), guess) {
			told[i] += fmt.Sprintln(reply.Status, strings.ReplaceAll(varying.ReplaceAllString(string(reply.Body), "…"), guess, "GUESS"))
		}
	}
	if told[0] != told[1] {
		o.t.Errorf("a right guess is told\n%s\nand a wrong one\n%s", told[0], told[1])
	}
}

func coded() string {
	return payment(`{"n":1,"cvv":"Z3Q","memo":"code Z3Q","by":{"key Z3Q":1}}`)
}

const codedAsShown = `{"n":1,"cvv":"[redacted]","memo":"code [redacted]","by":{"key [redacted]":1}}`

func TestARightGuessAndAWrongOneGetTheSameReply(t *testing.T) {
	o := newOffice(t)
	result := func() string {
		return with(coded(), "/action_requests/0/stage", `"after"`, "/action_requests/0/result", `{"sent":"Z3Q"}`)
	}
	withSchema := func(schema string) func() string {
		return func() string { return with(coded(), "/review_configs/0/args_schema", schema) }
	}
	options := func() string { return with(coded(), "/action_requests/0/options", `["use Z3Q","none"]`) }
	routes := func() string {
		return with(coded(), "/action_requests/0/kind", `"node"`, "/action_requests/0/routes", `["to Z3Q","stop"]`,
			"/review_configs/0/allowed_decisions", `["approve","edit","reject"]`)
	}
	for name, c := range map[string]struct {
		request       func() string
		honest, guess string
	}{
		"a rejection":       {coded, reject, `{"type":"reject","message":"Is it GUESS"}`},
		"an answer":         {coded, answering(`"ok"`), answering(`["GUESS"]`)},
		"over the value":    {coded, edit(codedAsShown), edit(with(codedAsShown, "/cvv", `"GUESS"`))},
		"over a copy":       {coded, edit(codedAsShown), edit(with(codedAsShown, "/memo", `"code GUESS"`))},
		"in a new field":    {coded, edit(codedAsShown), edit(with(codedAsShown, "/other", `"is it GUESS"`))},
		"over a key":        {coded, edit(codedAsShown), edit(with(codedAsShown, "/by", `{"key GUESS":1}`))},
		"beside a key":      {coded, edit(codedAsShown), edit(with(codedAsShown, "/by", `{"key [redacted]":1,"key GUESS":2}`))},
		"in a fault's path": {coded, edit(codedAsShown), edit(with(codedAsShown, "/is it GUESS", theMask))},
		"over a result":     {result, replacing(`{"sent":"[redacted]"}`), replacing(`{"sent":"GUESS"}`)},
		"an option":         {options, answering(`"use [redacted]"`), answering(`"use GUESS"`)},
		"a route":           {routes, `{"type":"approve","goto":"to [redacted]"}`, `{"type":"approve","goto":"to GUESS"}`},
		"a state":           {routes, edit(`{"n":2}`), edit(`{"n":2,"memo":"code GUESS"}`)},
		"a schema's value": {
			withSchema(`{"properties":{"cvv":{"enum":["Z3Q","none"]}}}`), edit(codedAsShown), edit(with(codedAsShown, "/cvv", `"GUESS"`)),
		},
		"a value that breaks the schema": {
			withSchema(`{"properties":{"cvv":{"pattern":"^[0-9]+$"}}}`), edit(codedAsShown), edit(with(codedAsShown, "/cvv", `"GUESS"`)),
		},
		"a list with no repeats": {
			func() string {
				return with(payment(`{"otp":"Z3Q","codes":["is Z3Q"]}`), "/review_configs/0/args_schema", `{"properties":{"codes":{"uniqueItems":true}}}`)
			},
			edit(`{"codes":["is [redacted]"]}`), edit(`{"codes":["is [redacted]","is GUESS"]}`),
		},
		"an answer's schema": {
			func() string { return with(coded(), "/action_requests/0/response_schema", `{"enum":["Z3Q","none"]}`) },
			answering(`"none"`), answering(`"GUESS"`),
		},
	} {
		for _, quorum := range []string{"1", "2"} {
			o.run(name+" of "+quorum, func(o *office) {
				o.wantSameReplies(func(o *office, guess string) []*response {
					o.enact(maskedCodes + ", quorum: " + quorum)
					erin, guessing := o.member("erin"), strings.ReplaceAll(c.guess, "GUESS", guess)
					vote := func(voter *client, approval *response, decision string) *response {
						version, _ := strconv.Atoi(string(o.read(approval).At("version")))
						return voteOn(voter, approval, version, decision)
					}
					// They guess first and again, after their own honest vote, and after another's.
					fresh, voted := o.ask(c.request()), o.ask(c.request())
					replies := []*response{vote(o.reviewer, fresh, guessing), vote(o.reviewer, fresh, guessing), vote(erin, fresh, guessing)}
					vote(o.reviewer, voted, c.honest).Want(200)
					return append(replies, vote(o.reviewer, voted, guessing), vote(erin, voted, guessing),
						o.reviewer.Get(pathOf(o.ask(c.request()))))
				})
			})
		}
	}
}

func TestWhatAPersonWritesIsShownAsTyped(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCodes)
	const guesses = `"Z2Q Z3Q Z4Q"`
	o.want(o.reviewer.Post(pathOf(o.ask(coded()))+"/cancel", `{"reason":`+guesses+`}`), "cancel_reason", guesses)
	o.want(o.reviewer.Post(pathOf(o.decide(o.ask(coded()), approve))+"/revoke", `{"reason":`+guesses+`}`), "revoke_reason", guesses)
	o.want(o.decide(o.ask(coded()), `{"type":"reject","message":`+guesses+`}`), "decisions/0/message", guesses)

	typed := edit(with(codedAsShown, "/other", guesses, "/otp", `"brand new"`))
	edited := o.decide(o.ask(coded()), typed).Want(200)
	o.want(edited, "decisions/0/edited_action/args", with(codedAsShown, "/other", guesses, "/otp", theMask))
	o.wantSame(o.decide(edited, typed).Want(200), edited)
	o.want(o.claim(edited, holder), "decisions/0/edited_action/args",
		`{"n":1,"cvv":"Z3Q","memo":"code Z3Q","by":{"key Z3Q":1},"other":`+guesses+`,"otp":"brand new"}`)

	o.report(edited, with(outcome(0, "failed"), "/detail", `"Z3Q and brand new"`)).Want(200)
	o.want(o.reviewer.Get(pathOf(edited)), "outcomes/0/detail", `"[redacted] and [redacted]"`)
}

func TestAMaskedRouteIsChosenAsItIsShown(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCodes)
	asked := o.ask(with(coded(), "/action_requests/0/kind", `"node"`, "/action_requests/0/routes", `["to Z3Q","stop"]`,
		"/review_configs/0/allowed_decisions", `["approve","reject"]`))
	o.want(o.reviewer.Get(pathOf(asked)), "action_requests/0/routes", `["to [redacted]","stop"]`)
	o.want(o.decide(asked, `{"type":"approve","goto":"to [redacted]"}`), "decisions/0/goto", `"to [redacted]"`, "reviews/0/votes/0/goto", `"to [redacted]"`)
	o.want(o.read(asked), "resume/i/goto", `"to Z3Q"`)
}

func TestAMaskThatFallsOnASchemaByChanceBlocksNoEdit(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCodes)
	asked := o.ask(with(payment(`{"cvv":12,"n":1}`), "/review_configs/0/args_schema", `{"properties":{"cvv":{"type":"integer"},"n":{"maximum":12}}}`))
	o.decide(asked, edit(`{"cvv":"[redacted]","n":13}`)).Want(422)
	o.decide(asked, edit(`{"cvv":"[redacted]","n":2}`)).Want(200)

	asked = o.ask(with(payment(`{"cvv":737,"n":1}`), "/review_configs/0/args_schema",
		`{"properties":{"n":{"maximum":5}},"if":{"properties":{"n":{"minimum":2}}},"then":{"properties":{"cvv":{"type":"integer"}}}}`))
	refusal := o.decide(asked, edit(`{"cvv":"[redacted]","n":6}`))
	o.wantFaultAt(refusal, editedArgs+"/n")
	o.want(refusal, "errors/1", absent)
	o.decide(asked, edit(`{"cvv":"[redacted]","n":2}`)).Want(200)
}

func TestNoFilterConfirmsAGuess(t *testing.T) {
	o := newOffice(t)
	for _, migrated := range []bool{false, true} {
		o.wantSameReplies(func(o *office, guess string) (replies []*response) {
			o.enact(maskedCodes)
			for _, interrupt := range []string{`"one"`, `"two"`} {
				o.ask(with(coded(), "/thread_id", `"t-Z3Q"`, "/interrupt_id", interrupt, "/labels", `{"code":"Z3Q","key Z3Q":"x","team":"red"}`))
			}
			o.ask(with(coded(), "/thread_id", `"plain"`, "/interrupt_id", `"i-Z3Q"`))
			if migrated {
				o.exec(`UPDATE approval_requests SET masked_names = NULL WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, o.workspace)
			}
			for _, path := range []string{
				"/v1/approvals?limit=1&label=code:GUESS", "/v1/approvals?limit=1&label=key+GUESS:x", "/v1/approvals?limit=1&thread_id=t-GUESS",
				"/v1/threads/t-GUESS", "/v1/threads/t-GUESS/interrupts/one", "/v1/threads/plain/interrupts/i-GUESS",
			} {
				replies = append(replies, o.reviewer.Get(strings.ReplaceAll(path, "GUESS", guess)))
			}
			for _, filter := range []string{`"labels":["code:GUESS"]`, `"thread_id":"t-GUESS"`} {
				for _, dryRun := range []string{"true", "false"} {
					replies = append(replies, o.reviewer.Post(rejectionsPath, `{"dry_run":`+dryRun+`,`+strings.ReplaceAll(filter, "GUESS", guess)+`}`))
				}
			}

			// What is shown still finds them, and so does anything for their own agent or an erasure.
			o.want(o.reviewer.Post(rejectionsPath, `{"labels":["team:red"]}`), "matched", "2")
			o.reviewer.Get("/v1/threads/plain").Want(200)
			o.agent.Get("/v1/threads/t-Z3Q/interrupts/one").Want(200)
			o.want(o.agent.Get("/v1/approvals?label=code:Z3Q"), "items/1/interrupt_id", `"two"`)
			o.want(o.erase(byLabel("code:Z3Q")), "erased", "2")
			return replies
		})
	}
}

func TestAShortSecretIsSparedOnlyAsAnotherArgument(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCodes)
	const copies, masked = `{"text":"737","number":737,"n":1}`, `{"text":"[redacted]","number":"[redacted]","n":1}`
	asked := o.ask(with(payment(`{"cvv":"737","plane":"737"}`), "/metadata", copies,
		"/action_requests/0/stage", `"after"`, "/action_requests/0/result", copies))
	o.want(o.reviewer.Get(pathOf(asked)), "action_requests/0/args", `{"cvv":"[redacted]","plane":"737"}`,
		"metadata", masked, "action_requests/0/result", masked)
	o.want(o.decide(asked, replacing(with(masked, "/n", "2"))), "decisions/0/edited_result", with(masked, "/n", "2"))
	o.want(o.read(asked), "decisions/0/edited_result", with(copies, "/n", "2"))
}

func TestTextThatIsTooCostlyToSearchIsMaskedWhole(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCodes)
	filler := strings.Repeat("word ", 10_000)
	ordinary, layered := quote(`\\n 50%25 `+filler), quote(strings.Repeat(`\`, 16)+"%25252525 "+filler)
	asked := o.ask(payment(`{"cvv":"737","ordinary":` + ordinary + `,"layered":` + layered + `}`))
	o.want(o.reviewer.Get(pathOf(asked)), "action_requests/0/args/ordinary", ordinary, "action_requests/0/args/layered", theMask)
}
