//go:build e2e

package approvals

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const maskedCodes = `name: codes, effect: review, redact: [/cvv, /otp]`

// The guesses have letters, so that no id or time holds one by chance.
const rightGuess, wrongGuess = "Z3Q", "Z4Q"

var varying = regexp.MustCompile(`apr_\w+|\d{4}-\d\d-\d\dT[\d:.]+Z|"(request_id|thread_id|hash|prev_hash|content_hash)":"[^"]*"|"seq":\d+`)

// wantSameReplies runs a story once for each guess. What it is told must differ only by the guess itself.
func wantSameReplies(ws *servertest.Workspace, story func(ws *servertest.Workspace, guess string) []*response) {
	ws.T.Helper()
	var told [2]string
	for i, guess := range []string{rightGuess, wrongGuess} {
		for _, reply := range story(servertest.NewWorkspace(ws.T, ws.Server), guess) {
			told[i] += fmt.Sprintln(reply.Status, strings.ReplaceAll(varying.ReplaceAllString(string(reply.Body), "…"), guess, "GUESS"))
		}
	}
	if told[0] != told[1] {
		ws.T.Errorf("a right guess is told\n%s\nand a wrong one\n%s", told[0], told[1])
	}
}

func coded() string {
	return payment(`{"n":1,"cvv":"Z3Q","memo":"code Z3Q","by":{"key Z3Q":1}}`)
}

const codedAsShown = `{"n":1,"cvv":"[redacted]","memo":"code [redacted]","by":{"key [redacted]":1}}`

func TestARightGuessAndAWrongOneGetTheSameReply(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
			ws.Run(name+" of "+quorum, func(ws *servertest.Workspace) {
				wantSameReplies(ws, func(ws *servertest.Workspace, guess string) []*response {
					enact(ws, maskedCodes+", quorum: "+quorum)
					erin, guessing := ws.As(auth.Reviewer, "erin"), strings.ReplaceAll(c.guess, "GUESS", guess)
					vote := func(voter *client, approval *response, decision string) *response {
						version, _ := strconv.Atoi(string(ws.Read(approval.ID()).At("version")))
						return voteOn(voter, approval, version, decision)
					}
					// They guess first and again, after their own honest vote, and after another's.
					fresh, voted := ws.Ask(c.request()), ws.Ask(c.request())
					replies := []*response{vote(ws.Reviewer, fresh, guessing), vote(ws.Reviewer, fresh, guessing), vote(erin, fresh, guessing)}
					vote(ws.Reviewer, voted, c.honest).Want(200)
					return append(replies, vote(ws.Reviewer, voted, guessing), vote(erin, voted, guessing),
						ws.Reviewer.Get(pathOf(ws.Ask(c.request()))))
				})
			})
		}
	}
}

func TestWhatAPersonWritesIsShownAsTyped(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCodes)
	const guesses = `"Z2Q Z3Q Z4Q"`
	ws.Reviewer.Post(pathOf(ws.Ask(coded()))+"/cancel", `{"reason":`+guesses+`}`).WantJSON("cancel_reason", guesses)
	ws.Reviewer.Post(pathOf(ws.Decide(ws.Ask(coded()).ID(), approve))+"/revoke", `{"reason":`+guesses+`}`).WantJSON("revoke_reason", guesses)
	ws.Decide(ws.Ask(coded()).ID(), `{"type":"reject","message":`+guesses+`}`).WantJSON("decisions/0/message", guesses)

	typed := edit(with(codedAsShown, "/other", guesses, "/otp", `"brand new"`))
	edited := ws.Decide(ws.Ask(coded()).ID(), typed).Want(200)
	edited.WantJSON("decisions/0/edited_action/args", with(codedAsShown, "/other", guesses, "/otp", theMask))
	ws.Decide(edited.ID(), typed).Want(200).WantSameAs(edited)
	ws.Claim(edited.ID(), holder).WantJSON("decisions/0/edited_action/args",
		`{"n":1,"cvv":"Z3Q","memo":"code Z3Q","by":{"key Z3Q":1},"other":`+guesses+`,"otp":"brand new"}`)

	reportOutcomes(ws, edited, with(outcome(0, "failed"), "/detail", `"Z3Q and brand new"`)).Want(200)
	ws.Reviewer.Get(pathOf(edited)).WantJSON("outcomes/0/detail", `"[redacted] and [redacted]"`)
}

func TestAMaskedRouteIsChosenAsItIsShown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCodes)
	asked := ws.Ask(with(coded(), "/action_requests/0/kind", `"node"`, "/action_requests/0/routes", `["to Z3Q","stop"]`,
		"/review_configs/0/allowed_decisions", `["approve","reject"]`))
	ws.Reviewer.Get(pathOf(asked)).WantJSON("action_requests/0/routes", `["to [redacted]","stop"]`)
	ws.Decide(asked.ID(), `{"type":"approve","goto":"to [redacted]"}`).WantJSON("decisions/0/goto", `"to [redacted]"`, "reviews/0/votes/0/goto", `"to [redacted]"`)
	ws.Read(asked.ID()).WantJSON("resume/i/goto", `"to Z3Q"`)
}

func TestAMaskThatFallsOnASchemaByChanceBlocksNoEdit(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCodes)
	asked := ws.Ask(with(payment(`{"cvv":12,"n":1}`), "/review_configs/0/args_schema", `{"properties":{"cvv":{"type":"integer"},"n":{"maximum":12}}}`))
	ws.Decide(asked.ID(), edit(`{"cvv":"[redacted]","n":13}`)).Want(422)
	ws.Decide(asked.ID(), edit(`{"cvv":"[redacted]","n":2}`)).Want(200)

	asked = ws.Ask(with(payment(`{"cvv":737,"n":1}`), "/review_configs/0/args_schema",
		`{"properties":{"n":{"maximum":5}},"if":{"properties":{"n":{"minimum":2}}},"then":{"properties":{"cvv":{"type":"integer"}}}}`))
	refusal := ws.Decide(asked.ID(), edit(`{"cvv":"[redacted]","n":6}`))
	refusal.WantFaultAt(editedArgs + "/n")
	refusal.WantJSON("errors/1", absent)
	ws.Decide(asked.ID(), edit(`{"cvv":"[redacted]","n":2}`)).Want(200)
}

func TestNoFilterConfirmsAGuess(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, migrated := range []bool{false, true} {
		wantSameReplies(ws, func(ws *servertest.Workspace, guess string) (replies []*response) {
			enact(ws, maskedCodes)
			for _, interrupt := range []string{`"one"`, `"two"`} {
				ws.Ask(with(coded(), "/thread_id", `"t-Z3Q"`, "/interrupt_id", interrupt, "/labels", `{"code":"Z3Q","key Z3Q":"x","team":"red"}`))
			}
			ws.Ask(with(coded(), "/thread_id", `"plain"`, "/interrupt_id", `"i-Z3Q"`))
			if migrated {
				ws.Exec(`UPDATE approval_requests SET masked_names = NULL WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, ws.Name)
			}
			for _, path := range []string{
				"/v1/approvals?limit=1&label=code:GUESS", "/v1/approvals?limit=1&label=key+GUESS:x", "/v1/approvals?limit=1&thread_id=t-GUESS",
				"/v1/threads/t-GUESS", "/v1/threads/t-GUESS/interrupts/one", "/v1/threads/plain/interrupts/i-GUESS",
			} {
				replies = append(replies, ws.Reviewer.Get(strings.ReplaceAll(path, "GUESS", guess)))
			}
			for _, filter := range []string{`"labels":["code:GUESS"]`, `"thread_id":"t-GUESS"`} {
				for _, dryRun := range []string{"true", "false"} {
					replies = append(replies, ws.Reviewer.Post(rejectionsPath, `{"dry_run":`+dryRun+`,`+strings.ReplaceAll(filter, "GUESS", guess)+`}`))
				}
			}

			// What is shown still finds them, and so does anything for their own agent or an erasure.
			ws.Reviewer.Post(rejectionsPath, `{"labels":["team:red"]}`).WantJSON("matched", "2")
			ws.Reviewer.Get("/v1/threads/plain").Want(200)
			ws.Agent.Get("/v1/threads/t-Z3Q/interrupts/one").Want(200)
			ws.Agent.Get("/v1/approvals?label=code:Z3Q").WantJSON("items/1/interrupt_id", `"two"`)
			ws.Erase(byLabel("code:Z3Q")).WantJSON("erased", "2")
			return replies
		})
	}
}

func TestAShortSecretIsSparedOnlyAsAnotherArgument(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCodes)
	const copies, masked = `{"text":"737","number":737,"n":1}`, `{"text":"[redacted]","number":"[redacted]","n":1}`
	asked := ws.Ask(with(payment(`{"cvv":"737","plane":"737"}`), "/metadata", copies,
		"/action_requests/0/stage", `"after"`, "/action_requests/0/result", copies))
	ws.Reviewer.Get(pathOf(asked)).WantJSON("action_requests/0/args", `{"cvv":"[redacted]","plane":"737"}`,
		"metadata", masked, "action_requests/0/result", masked)
	ws.Decide(asked.ID(), replacing(with(masked, "/n", "2"))).WantJSON("decisions/0/edited_result", with(masked, "/n", "2"))
	ws.Read(asked.ID()).WantJSON("decisions/0/edited_result", with(copies, "/n", "2"))
}

func TestTextThatIsTooCostlyToSearchIsMaskedWhole(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCodes)
	filler := strings.Repeat("word ", 10_000)
	ordinary, layered := quote(`\\n 50%25 `+filler), quote(strings.Repeat(`\`, 16)+"%25252525 "+filler)
	asked := ws.Ask(payment(`{"cvv":"737","ordinary":` + ordinary + `,"layered":` + layered + `}`))
	ws.Reviewer.Get(pathOf(asked)).WantJSON("action_requests/0/args/ordinary", ordinary, "action_requests/0/args/layered", theMask)
}
