package approvals

import (
	"fmt"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// The database picks out the approvals that may hold an objection, so each kind is made here through the API.
func TestSuggestionsFindEveryKindOfObjectionInHistory(t *testing.T) {
	const answer = `{"type":"respond","message":"Done"}`
	objections := map[string]func(ws *servertest.Workspace, asked *response, erin, finn *client){
		"rejected": func(ws *servertest.Workspace, asked *response, _, _ *client) {
			voteOn(ws.Reviewer, asked, 1, reject).Want(200)
		},
		"edited, and pending": func(ws *servertest.Workspace, asked *response, _, _ *client) {
			voteOn(ws.Reviewer, asked, 1, `{"type":"edit","edited_action":{"args":{"x":1}}}`).Want(200)
		},
		"answered, and expired": func(ws *servertest.Workspace, asked *response, _, _ *client) {
			voteOn(ws.Reviewer, asked, 1, answer).Want(200)
			ws.PassDeadline(asked.ID())
			ws.Read(asked.ID()).WantJSON("status", `"expired"`)
		},
		"answered, and outvoted": func(ws *servertest.Workspace, asked *response, erin, finn *client) {
			voteOn(ws.Reviewer, asked, 1, answer).Want(200)
			voteOn(erin, asked, 1, approve).Want(200)
			voteOn(finn, asked, 1, approve).Want(200).WantJSON("status", `"decided"`)
		},
		"revoked": func(ws *servertest.Workspace, asked *response, erin, finn *client) {
			voteOn(erin, asked, 1, approve).Want(200)
			voteOn(finn, asked, 1, approve).Want(200)
			ws.Revoke(asked.ID()).Want(200)
		},
	}
	for name, object := range objections {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			enact(ws, "name: two, effect: review, quorum: 2")
			asked := ws.Ask(servertest.Request{Calls: []servertest.Call{{Tool: "doubted", Args: `{}`}}}.JSON())
			object(ws, asked, ws.As(auth.Reviewer, "erin"), ws.As(auth.Reviewer, "finn"))

			ws.ApplyPolicy("rules: []")
			both := servertest.Request{Calls: []servertest.Call{{Tool: "doubted", Args: `{}`}, {Tool: "trusted", Args: `{}`}}}
			for range 15 {
				ws.Decide(ws.Ask(both.JSON()).ID(), approve, approve).Want(200)
			}
			wantOnlyTrusted := func(reason string) {
				t.Helper()
				got := ws.Admin.Get(policyPath + "/suggestions").Want(200)
				got.WantJSON("proposals/0/tool", `"trusted"`, "proposals/1", absent, "skipped/0/tool", `"doubted"`, "skipped/0/refused", "1")
				got.WantMention("skipped/0/reason", reason)
			}
			wantOnlyTrusted("refused or changed 1 call")
			ws.Cancel(asked.ID()) // Only a closed approval can be erased.
			ws.EraseOne(asked.ID())
			wantOnlyTrusted("erased")
		})
	}
}

func TestSuggestionsLearnNothingFromWhatRulesAndGrantsDecided(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.ApplyPolicy("rules: [{name: a, tools: allowed, effect: allow}, {name: d, tools: denied, effect: deny}]")
	ws.Decide(ws.AskFor("other", `{}`), reject).Want(200)
	ws.Reviewer.Post("/v1/approvals/"+ws.AskFor("granted", `{}`)+"/decisions",
		`{"decisions":[{"type":"approve"}],"grant":{"covers":"same","scope":"agent","seconds":3600,"uses":50}}`).Want(200)
	for range 20 {
		ws.Read(ws.AskFor("granted", `{}`)).WantJSON("status", `"decided"`)
		ws.AskFor("allowed", `{}`)
	}
	ws.EraseOne(ws.AskFor("denied", `{}`))
	ws.AskFor("denied", `{}`)

	ws.ApplyPolicy("rules: []")
	for i := range 15 {
		ws.Approve(ws.AskFor("denied", fmt.Sprintf(`{"n":%d}`, i)))
	}
	ws.Admin.Get(policyPath+"/suggestions").Want(200).WantJSON("proposals/0/tool", `"denied"`, "proposals/1", absent)
}
