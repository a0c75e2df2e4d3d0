package server_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestLargeWebhooksThatTakeTurnsAllArriveAtTheFirstAttempt(t *testing.T) {
	o := newOffice(t)
	var hooks []endpoint
	for range 4 {
		hooks = append(hooks, o.register(newReceiver(t, http.StatusOK).URL, onlyDecided))
	}
	id := o.ask(`"context": "` + strings.Repeat("x", 3<<20) + `"`)
	o.approve(id)
	for _, hook := range hooks {
		hook.await(id, "succeeded", 1)
	}
}
