package dialect_test

import "testing"

func vercelRequest(approvalID, callID, input string) string {
	return `{"type":"tool-approval-request","approvalId":"` + approvalID + `","toolCall":{"toolCallId":"` + callID + `","toolName":"refund","input":` + input + `}}`
}

func TestVercelAI(t *testing.T) {
	request := vercelRequest("a1", "c1", args)
	toolCall := func(input string) string {
		return `{"type":"tool-call","toolCallId":"c1","toolName":"refund","input":` + input + `}`
	}
	action := func(args string) string { return approveOrReject("refund", args+`,"echo":{"approvalId":"a1"}`) }
	const automatic = `{"type":"tool-approval-request","approvalId":"a0","isAutomatic":true}`
	content := bare(`[{"type":"text","text":"One moment"},` + toolCall(args) + `,` + request + `]`)
	message := func(response string) string {
		return `{"role":"tool","content":[{"type":"tool-approval-response","approvalId":"a1",` + response + `}]}`
	}

	checkReadings(t, []reading{
		{"other parts of the content are passed over", content, "vercel-ai", action(args)},
		{"so is a request that the framework has answered", bare(`[` + automatic + `,` + request + `]`), "vercel-ai", action(args)},
		{"an input that is no object gets a name", bare(vercelRequest("a1", "c1", `"ls"`)), "vercel-ai", action(`{"input":"ls"}`)},
	})
	checkRefusals(t, []refusal{
		{"two requests with one id", bare(`[` + request + `,` + vercelRequest("a1", "c2", args) + `]`), "/interrupt/1/approvalId"},
		{"two calls with one id", bare(`[` + request + `,` + vercelRequest("a2", "c1", args) + `]`), "/interrupt"},
		{"even an empty one", bare(`[` + vercelRequest("a1", "", args) + `,` + vercelRequest("a2", "", args) + `]`), "/interrupt"},
		{"a later call with that id, which would run in its place", bare(`[` + request + `,` + toolCall(editedArgs) + `]`), "/interrupt"},
		{"nothing left to decide", bare(`[` + automatic + `]`), "/interrupt"},
	})
	checkResumes(t, []resuming{
		{"an approval is a message to append", content, decide(approve), message(`"approved":true`)},
		{"a rejection", content, decide(reject), message(`"approved":false,"reason":"Too large"`)},
		{"expiry", content, expire, message(`"approved":false,"reason":` + expiredMessage)},
		{"it names the request, so the call's id may be empty", bare(vercelRequest("a1", "", args)), decide(approve), message(`"approved":true`)},
		{"a provider's own tool stays marked", bare(vercelRequest("a1", "c1", args+`,"providerExecuted":true`)), decide(approve),
			message(`"approved":true,"providerExecuted":true`)},
	})
}

func TestAPauseWithNoIDIsKnownByItsCallIDs(t *testing.T) {
	for _, row := range []struct {
		rule, first, second string
		same                bool
	}{
		{"the same call keeps its id", vercelRequest("a1", "c1", args), vercelRequest("a2", "c1", editedArgs), true},
		{"another call has another", vercelRequest("a1", "c1", args), vercelRequest("a1", "c2", args), false},
		{"the request's id stands in for an empty one", vercelRequest("a1", "", args), vercelRequest("a2", "", args), false},
	} {
		first := mustRead(t, bare(row.first)).InterruptID
		second := mustRead(t, bare(row.second)).InterruptID
		if first == "" || (first == second) != row.same {
			t.Errorf("%s: got %q and %q", row.rule, first, second)
		}
	}
}
