package approvals

import (
	"net/url"
	"testing"
)

// labelled has text that PostgreSQL's own JSON refuses, and another's label among its arguments.
func labelled(labels string) string {
	return with(ownThread(refund), "/labels", labels, "/action_requests/0/args", `{"labels":{"a":"b:c","a:b":"c"},"odd":"\u0000 \ud800 \\u0000"}`)
}

func byLabel(text string) string { return `{"label":` + quote(text) + `}` }

func TestAnErasureNeverTakesOneLabelForAnother(t *testing.T) {
	o := newOffice(t)
	inKey, inValue := o.reach("cancelled", labelled(`{"a:b":"c"}`)), o.reach("cancelled", labelled(`{"a":"b:c"}`))
	admin := o.admin()
	o.wantNoChange(func() { o.wantFaultAt(admin.Post("/v1/erasures", byLabel("a:b:c")), "/label") })

	o.want(o.erase(byLabel(`"a":b:c`)), "erased", "1", "items/0/id", string(inValue.At("id")))
	o.want(o.erase(byLabel(`"a":b:c`)), "erased", "0")
	o.wantFaultAt(admin.Post("/v1/erasures", byLabel("a:b:c")), "/label")
	o.want(o.erase(byLabel(`"a:b":c`)), "erased", "1", "items/0/id", string(inKey.At("id")))

	o.reach("cancelled", labelled(`{"url":"https://x/\\u0000😀"}`))
	o.want(o.erase(byLabel(`url:https://x/\u0000😀`)), "erased", "1")
}

func TestQuotesSayWhereAKeyEndsInHoldsListsAndRejections(t *testing.T) {
	o := newOffice(t)
	inKey, inValue := o.ask(labelled(`{"a:b":"c"}`)), o.ask(labelled(`{"a":"b:c"}`))
	for text, only := range map[string]*response{`"a:b":c`: inKey, `"a":b:c`: inValue} {
		id := string(only.At("id"))
		o.want(o.reviewer.Get("/v1/approvals?label="+url.QueryEscape(text)), "items/0/id", id, "items/1", absent)
		o.want(o.reviewer.Post(rejectionsPath, `{"dry_run":true,"labels":[`+quote(text)+`]}`), "matched", "1", "items/0/id", id)
		o.cancel(only).Want(200)
	}
	hold := func(text string) *response {
		return o.admin().Post("/v1/holds", with(byLabel(text), "/reason", `"case 17"`)).Want(201)
	}
	o.want(hold(`"a:b":c`), "approvals", "1", "label", quote(`"a:b":c`))
	o.want(o.erase(with(byID(inKey, inValue), "/dry_run", "true")), "held", "1", "erased", "1", "items/0/id", string(inKey.At("id")))
	o.want(hold("a:b:c"), "approvals", "2", "label", `"a:b:c"`)
	o.want(o.erase(byID(inKey, inValue)), "held", "2")
}
