//go:build e2e

package approvals

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestArgumentsAreKeptAsSent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const args = `{"z":1.0,"big":9007199254740993,"huge":1e131071,"zero":-0,"html":"<b>&","nul":"\u0000","lone":"\ud83d","\u0000":{"b":[],"a":{}}}`
	asked := ws.Ask(with(refund, "/action_requests/0/args", args))
	ws.Decide(asked.ID(), edit(args)).Want(200)
	ws.Reviewer.Get("/v1/approvals").WantJSON("items/0/action_requests/0/args", args,
		"items/0/decisions/0/edited_action/args", args, "items/0/resume/i1/decisions/0/edited_action/args", args)
}

func TestAnyArgumentsSurviveTheWholeCycle(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	rapid.Check(t, func(t *rapid.T) {
		wantStatus := func(reply *response, status int) *response {
			if reply.Status != status {
				t.Fatalf("got %d, want %d: %s", reply.Status, status, reply.Body)
			}
			return reply
		}
		args, edited := jsontest.Object(t, 4), jsontest.Object(t, 4)
		sent, sentEdit, metadata, description := args(t), edited(t), "["+jsontest.Any(t, 2)(t)+"]", jsontest.Text(t)(t)
		request := with(ownThread(refund), "/metadata", metadata, "/action_requests/0/description", description)

		asked := wantStatus(ws.TryAsk(with(request, "/action_requests/0/args", sent)), 201)
		wantStatus(ws.Decide(asked.ID(), edit(sentEdit)), 200)
		// Other spellings of the same values are repeats, and change nothing.
		wantStatus(ws.TryAsk(with(request, "/action_requests/0/args", args(t))), 200)
		wantStatus(ws.Decide(asked.ID(), edit(edited(t))), 200)

		claimed := wantStatus(ws.Claim(asked.ID(), "worker"), 200)
		for path, want := range map[string]string{
			"action_requests/0/args": sent, "metadata": metadata,
			"decisions/0/edited_action/args": sentEdit, "resume/i1/decisions/0/edited_action/args": sentEdit,
		} {
			if got := claimed.At(path); string(got) != want {
				t.Fatalf("%s is %s, want %s", path, got, want)
			}
		}
		if got, want := claimed.At("action_requests/0/description").Text(), rawjson.Value(description).Text(); got != want {
			t.Fatalf("the description is %q, want %q", got, want)
		}
	})
}
