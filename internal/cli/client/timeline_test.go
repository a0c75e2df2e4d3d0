package client

import (
	"net/http"
	"testing"
)

func TestShowCountsARepeatedRefusal(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{}`, "refund")
	for range 3 {
		ws.Agent.Post("/v1/approvals/"+id+"/decisions", `{"reply": "yes"}`).Want(http.StatusForbidden)
	}
	ws.review("", "show", id).want(0, "decision refused (forbidden) 3 times: billing [api]")
}
