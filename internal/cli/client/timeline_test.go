package client

import (
	"net/http"
	"testing"
)

func TestShowCountsARepeatedRefusal(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id := d.create("1", `{}`, "refund")
	for range 3 {
		d.rawAgent.Post("/v1/approvals/"+id+"/decisions", `{"reply": "yes"}`).Want(http.StatusForbidden)
	}
	d.review("", "show", id).want(0, "decision refused (forbidden) 3 times: billing [api]")
}
