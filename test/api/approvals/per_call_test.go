package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func perCall(responseSchema string) string {
	const value = `{"type":"tool_approval","tool_call_id":"call_1","name":"invite","args":{"to":{"email":"a@example.com"}},"description":"Invites"}`
	return with(interrupting(value), "/interrupt/response_schema", responseSchema)
}

func variant(decision string) string {
	return `{"type":"object","properties":{"type":{"type":"string","const":"` + decision + `"}},"required":["type"]}`
}

// zod writes this pattern for z.email(). Go's own engine has no look-ahead.
const zodRecipient = `{"type":"object","properties":{"email":{"type":"string","format":"email","pattern":` +
	`"^(?!\\.)(?!.*\\.\\.)([A-Za-z0-9_'+\\-\\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\\-]*\\.)+[A-Za-z]{2,}$"}}}`

const pydanticSchema = `{"$defs":{` +
	`"Approve":{"properties":{"type":{"const":"approve","title":"Type","type":"string"}},"required":["type"],"type":"object"},` +
	`"Edit":{"properties":{"type":{"const":"edit","type":"string"},"edited_action":{"$ref":"#/$defs/EditedAction"}},"type":"object"},` +
	`"EditedAction":{"properties":{"name":{"const":"invite"},"args":{"$ref":"#/$defs/InviteArgs"}},"type":"object"},` +
	`"InviteArgs":{"properties":{"to":{"$ref":"#/$defs/Recipient"}},"required":["to"],"type":"object"},` +
	`"Recipient":{"properties":{"email":{"pattern":"^\\w+@","type":"string"}},"type":"object"}},` +
	`"discriminator":{"propertyName":"type"},"oneOf":[{"$ref":"#/$defs/Approve"},{"$ref":"#/$defs/Edit"}]}`

func TestPerCallReadsItsPolicyFromTheResponseSchema(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	zodEdit := with(variant("edit"), "/properties/edited_action/properties/args/properties/to", zodRecipient)
	for name, schema := range map[string]string{
		"zod":           `{"$schema":"https://json-schema.org/draft/2020-12/schema","oneOf":[` + variant("approve") + "," + zodEdit + `]}`,
		"zod, as anyOf": `{"anyOf":[` + variant("approve") + "," + zodEdit + `]}`,
		"pydantic":      pydanticSchema,
		"pydantic, with enums of one": with(pydanticSchema,
			"/$defs/Approve/properties/type", `{"enum":["approve"]}`, "/$defs/Edit/properties/type", `{"enum":["edit"]}`),
		"pydantic, with a described reference": with(pydanticSchema,
			"/$defs/Edit/properties/edited_action", `{"allOf":[{"$ref":"#/$defs/EditedAction"}],"description":"The call"}`),
		"draft 7": with(strings.ReplaceAll(pydanticSchema, "$defs", "definitions"), "/$schema", `"http://json-schema.org/draft-07/schema#"`),
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			asked := ws.Ask(perCall(schema))
			asked.WantJSON("dialect", `"langchain-per-call"`, "review_configs/0/allowed_decisions", `["approve","edit"]`,
				"action_requests/0/tool_call_id", `"call_1"`, "action_requests/0/description", `"Invites"`)
			ws.Decide(asked.ID(), reject).WantFaultAt("/decisions/0/type")
			ws.Decide(asked.ID(), edit(`{"to":{"email":"a..b@example.com"}}`)).WantFaultAt("/decisions/0/edited_action/args/to/email")

			const args = `{"to":{"email":"b@example.com"}}`
			ws.Decide(asked.ID(), edit(args)).Want(200).WantEquivalent("resume", `{"i1":{"type":"edit","edited_action":{"name":"invite","args":`+args+`}}}`)
		})
	}
}

func TestPerCallWithOneDecisionIsAnsweredBare(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for decision, want := range map[string]string{
		approve:                             approve,
		reject:                              with(reject, "/message", defaultRejection),
		`{"type":"respond","message":"No"}`: `{"type":"respond","message":"No"}`,
		edit(`{}`):                          `{"type":"edit","edited_action":{"name":"invite","args":{}}}`,
	} {
		allowed := at(decision, "type")
		asked := ws.Ask(perCall(variant(strings.Trim(allowed, `"`))))
		asked.WantJSON("review_configs/0/allowed_decisions", "["+allowed+"]")
		ws.Decide(asked.ID(), decision).Want(200).WantEquivalent("resume/i1", want)
	}
}

func TestPerCallExpiresAsABareRejection(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expired := ws.Read(reach(ws, "expired", perCall(variant("reject"))).ID())
	expired.WantJSON("resume/i1/type", `"reject"`)
	expired.WantMention("resume/i1/message", "expired")
}
