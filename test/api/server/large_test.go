//go:build e2e

package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestLargeWebhooksThatTakeTurnsAllArriveAtTheFirstAttempt(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	var hooks []endpoint
	for range 4 {
		hooks = append(hooks, register(ws, newReceiver(t, http.StatusOK).URL, onlyDecided))
	}
	id := askRefund(ws, `"context": "`+strings.Repeat("x", 3<<20)+`"`)
	ws.Approve(id)
	for _, hook := range hooks {
		hook.await(id, "succeeded", 1)
	}
}
