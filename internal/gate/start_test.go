package gate_test

import (
	"fmt"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
)

const remoteSchema = `{"type":"object","properties":{"a":{"$ref":"other.json"}}}`

func TestItRefusesToStartUngated(t *testing.T) {
	ws := newGateWorkspace(t)
	refused := func(yaml string, parts ...string) {
		t.Helper()
		_, err := ws.tryStart(yaml)
		expect.Contains(t, fmt.Sprint(err), parts...)
	}
	ws.shop.add("odd", remoteSchema, tellBalance)
	plain := ws.fronting("current", "")
	refused(ws.fronting("current", "refnud: {edit: true}"), "gate.yaml:2", `no tool "refnud"`, `did you mean "refund"?`)
	refused(plain+fmt.Sprintf("  twin: {%s}", ws.shop.at("old")), `"shop" and "twin" both have a tool`)
	refused(ws.fronting("current", "odd: {edit: true}"), `edits of "odd" cannot be checked`, "other.json")
	refused(ws.fronting("missing", ""), `"shop" cannot be reached`)
	refused("upstreams: {shop: {command: [./missing]}}", `"shop" cannot be reached`, "missing")

	ws.down.Store(true)
	refused(plain, "cannot ask for approvals", "502")
	ws.down.Store(false)
	ws.key = ws.As(auth.Reviewer, "rae").Key
	refused(plain, `the reviewer "rae"`, "must be an agent's")
	ws.key += "x"
	refused(plain, "unauthenticated")
}

func TestASchemaThatTheServiceRefusesIsNamedAtStartAndTheToolStaysGated(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.shop.add("odd", remoteSchema, tellBalance)
	c := ws.open("")
	expect.Contains(t, ws.log.String(), "tool=odd", "other.json")
	c.call("odd", `{}`).pending()
}
