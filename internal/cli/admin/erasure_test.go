package admin

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestALabelKeepsTheSignsInItsKeyAndValue(t *testing.T) {
	agent := startReplica(t).As(auth.Agent, "billing")
	id := ask(agent, "t1", `{}`, `{"url": "https://x.example/?q=1", "token": "YQ==", "a": "b=c", "k:s": "v"}`)
	agent.Post("/v1/approvals/"+id+"/cancel", "").Want(http.StatusOK)
	for _, label := range []string{"url=https://x.example/?q=1", "token=YQ==", "a=b=c", "k:s=v", `"k:s":v`, `"k:s"=v`, `"a":b=c`} {
		mentions(t, succeed(t, "erase", "--dry-run", "--label", label), "1 would be erased")
	}
	mentions(t, succeed(t, "erase", "--label", "a:b=c"), `Nothing matched: no approval has the label with the key "a:b" and the value "c"`)
	mentions(t, succeed(t, "erase", "--label", "k=s:v"), "Nothing matched")
	agent.Post("/v1/approvals/"+ask(agent, "t2", `{}`, `{"k": "s:v"}`)+"/cancel", "").Want(http.StatusOK)
	refuse(t, "put the key in double quotes", "erase", "--label", "k:s:v")
	mentions(t, succeed(t, "erase", "--label", "k=s:v"), "1 erased")
	mentions(t, succeed(t, "holds", "place", "--reason=case 17", "--label", "k:s=v"), "covers 1 approval now")
}

func TestErasingOrHoldingNothingSaysSo(t *testing.T) {
	agent := startReplica(t).As(auth.Agent, "billing")
	id := ask(agent, "t1", `{}`, `{"customer": "ann"}`)
	agent.Post("/v1/approvals/"+id+"/cancel", "").Want(http.StatusOK)
	hold := func(selector string) string { return succeed(t, "holds", "place", "--reason=case 17", selector) }

	for _, selector := range []string{"--label=customer=bo", "--thread-id=t2"} {
		mentions(t, succeed(t, "erase", selector), "Nothing matched")
		mentions(t, hold(selector), "Nothing matched", "hld_")
	}
	const unknown = "apr_01jfx3q0z8m4v6k2t9c7d5b1ne"
	refuse(t, "no approval "+unknown, "holds", "place", "--reason=case 17", id, unknown)

	said, holdID, _ := strings.Cut(strings.TrimSpace(hold("--label=customer=ann")), "hld_")
	mentions(t, said, "covers 1 approval now")
	succeed(t, "holds", "release", "hld_"+holdID)
	if said := succeed(t, "erase", "--label=customer=ann"); strings.Contains(said, "Nothing matched") {
		t.Errorf("got %s", said)
	}
	mentions(t, hold(id), "already erased")
	mentions(t, hold("--everything"), "holds nothing")
}
