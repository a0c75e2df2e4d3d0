package approvals

import "testing"

const generatedSchema = `{"type":"object","properties":{` +
	`"user":{"type":"string","pattern":"^(?!\\.)[a-z0-9\\_\\.]+$"},` +
	`"cents":{"type":"number","exclusiveMinimum":true,"minimum":0},` +
	`"pair":{"type":"array","items":[{"type":"string"},{"type":"number"}],"nullable":true}}}`

func TestGeneratedSchemasCheckEditsAndAnswers(t *testing.T) {
	o := newOffice(t)
	const good = `{"user":"a_b.c","cents":1,"pair":null}`
	edited := o.ask(with(refund, "/review_configs/0/args_schema", generatedSchema))
	question := o.ask(with(interrupting(`"Who?"`), "/response_schema", generatedSchema))
	o.want(edited, "review_configs/0/args_schema", generatedSchema)
	for pointer, bad := range map[string]string{"/user": `{"user":".a"}`, "/cents": `{"cents":0}`, "/pair/1": `{"pair":["a","b"]}`} {
		o.wantFaultAt(o.decide(edited, edit(bad)), "/decisions/0/edited_action/args"+pointer)
		o.wantFaultAt(o.decide(question, answering(bad)), "/decisions/0/value"+pointer)
	}
	o.decide(edited, edit(good)).Want(200)
	o.decide(question, answering(good)).Want(200)
}

func TestAnEditIsNotRefusedForWhatItLeftAlone(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(refund, "/action_requests/0/args", `{"at":"2027-03-01T10:00:00","cents":5}`, "/review_configs/0/args_schema",
		`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"at":{"format":"date-time"},"cents":{"minimum":1}}}`))
	o.wantFaultAt(o.decide(asked, edit(`{"at":"2027-03-01T10:00:00","cents":0}`)), "/decisions/0/edited_action/args/cents")
	o.wantFaultAt(o.decide(asked, edit(`{"at":"tomorrow","cents":5}`)), "/decisions/0/edited_action/args/at")
	o.want(o.decide(asked, edit(`{"at":"2027-03-01T10:00:00","cents":4}`)).Want(200), "decisions/0/edited_action/args/cents", "4")
}
