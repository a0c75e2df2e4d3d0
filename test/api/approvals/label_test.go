package approvals

import (
	"net/url"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// labelled has text that PostgreSQL's own JSON refuses, and another's label among its arguments.
func labelled(labels string) string {
	return with(ownThread(refund), "/labels", labels, "/action_requests/0/args", `{"labels":{"a":"b:c","a:b":"c"},"odd":"\u0000 \ud800 \\u0000"}`)
}

func byLabel(text string) string { return `{"label":` + quote(text) + `}` }

func TestAnErasureNeverTakesOneLabelForAnother(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inKey, inValue := reach(ws, "cancelled", labelled(`{"a:b":"c"}`)), reach(ws, "cancelled", labelled(`{"a":"b:c"}`))
	admin := ws.Admin
	wantNoChange(ws, func() { admin.Post("/v1/erasures", byLabel("a:b:c")).WantFaultAt("/label") })

	ws.Erase(byLabel(`"a":b:c`)).WantJSON("erased", "1", "items/0/id", string(inValue.At("id")))
	ws.Erase(byLabel(`"a":b:c`)).WantJSON("erased", "0")
	admin.Post("/v1/erasures", byLabel("a:b:c")).WantFaultAt("/label")
	ws.Erase(byLabel(`"a:b":c`)).WantJSON("erased", "1", "items/0/id", string(inKey.At("id")))

	reach(ws, "cancelled", labelled(`{"url":"https://x/\\u0000😀"}`))
	ws.Erase(byLabel(`url:https://x/\u0000😀`)).WantJSON("erased", "1")
}

func TestQuotesSayWhereAKeyEndsInHoldsListsAndRejections(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	inKey, inValue := ws.Ask(labelled(`{"a:b":"c"}`)), ws.Ask(labelled(`{"a":"b:c"}`))
	for text, only := range map[string]*response{`"a:b":c`: inKey, `"a":b:c`: inValue} {
		id := string(only.At("id"))
		ws.Reviewer.Get("/v1/approvals?label="+url.QueryEscape(text)).WantJSON("items/0/id", id, "items/1", absent)
		ws.Reviewer.Post(rejectionsPath, `{"dry_run":true,"labels":[`+quote(text)+`]}`).WantJSON("matched", "1", "items/0/id", id)
		ws.Cancel(only.ID()).Want(200)
	}
	hold := func(text string) *response {
		return ws.Admin.Post("/v1/holds", with(byLabel(text), "/reason", `"case 17"`)).Want(201)
	}
	hold(`"a:b":c`).WantJSON("approvals", "1", "label", quote(`"a:b":c`))
	ws.Erase(with(byID(inKey, inValue), "/dry_run", "true")).WantJSON("held", "1", "erased", "1", "items/0/id", string(inKey.At("id")))
	hold("a:b:c").WantJSON("approvals", "2", "label", `"a:b:c"`)
	ws.Erase(byID(inKey, inValue)).WantJSON("held", "2")
}
