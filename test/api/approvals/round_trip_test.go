package approvals

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestArgumentsAreKeptAsSent(t *testing.T) {
	o := newOffice(t)
	const args = `{"z":1.0,"big":9007199254740993,"huge":1e131071,"zero":-0,"html":"<b>&","nul":"\u0000","lone":"\ud83d","\u0000":{"b":[],"a":{}}}`
	asked := o.ask(with(refund, "/action_requests/0/args", args))
	o.decide(asked, edit(args)).Want(200)
	o.want(o.reviewer.Get("/v1/approvals"), "items/0/action_requests/0/args", args,
		"items/0/decisions/0/edited_action/args", args, "items/0/resume/i1/decisions/0/edited_action/args", args)
}

func TestAnyArgumentsSurviveTheWholeCycle(t *testing.T) {
	o := newOffice(t)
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

		asked := wantStatus(o.post(with(request, "/action_requests/0/args", sent)), 201)
		wantStatus(o.decide(asked, edit(sentEdit)), 200)
		// Other spellings of the same values are repeats, and change nothing.
		wantStatus(o.post(with(request, "/action_requests/0/args", args(t))), 200)
		wantStatus(o.decide(asked, edit(edited(t))), 200)

		claimed := wantStatus(o.claim(asked, "worker"), 200)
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
