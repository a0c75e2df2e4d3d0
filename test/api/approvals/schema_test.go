package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

const generatedSchema = `{"type":"object","properties":{` +
	`"user":{"type":"string","pattern":"^(?!\\.)[a-z0-9\\_\\.]+$"},` +
	`"cents":{"type":"number","exclusiveMinimum":true,"minimum":0},` +
	`"pair":{"type":"array","items":[{"type":"string"},{"type":"number"}],"nullable":true}}}`

func TestGeneratedSchemasCheckEditsAndAnswers(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const good = `{"user":"a_b.c","cents":1,"pair":null}`
	edited := ws.Ask(with(refund, "/review_configs/0/args_schema", generatedSchema))
	question := ws.Ask(with(interrupting(`"Who?"`), "/response_schema", generatedSchema))
	edited.WantJSON("review_configs/0/args_schema", generatedSchema)
	for pointer, bad := range map[string]string{"/user": `{"user":".a"}`, "/cents": `{"cents":0}`, "/pair/1": `{"pair":["a","b"]}`} {
		ws.Decide(edited.ID(), edit(bad)).WantFaultAt("/decisions/0/edited_action/args" + pointer)
		ws.Decide(question.ID(), answering(bad)).WantFaultAt("/decisions/0/value" + pointer)
	}
	ws.Decide(edited.ID(), edit(good)).Want(200)
	ws.Decide(question.ID(), answering(good)).Want(200)
}

func TestAnEditIsNotRefusedForWhatItLeftAlone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(refund, "/action_requests/0/args", `{"at":"2027-03-01T10:00:00","cents":5}`, "/review_configs/0/args_schema",
		`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"at":{"format":"date-time"},"cents":{"minimum":1}}}`))
	ws.Decide(asked.ID(), edit(`{"at":"2027-03-01T10:00:00","cents":0}`)).WantFaultAt("/decisions/0/edited_action/args/cents")
	ws.Decide(asked.ID(), edit(`{"at":"tomorrow","cents":5}`)).WantFaultAt("/decisions/0/edited_action/args/at")
	ws.Decide(asked.ID(), edit(`{"at":"2027-03-01T10:00:00","cents":4}`)).Want(200).WantJSON("decisions/0/edited_action/args/cents", "4")
}
