//go:build e2e

package harness

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// A Delivery is one attempt to send a webhook, as its receiver saw it.
type Delivery struct {
	ID     string
	Header http.Header
	Body   []byte

	Type     string
	Approval Approval

	// Status is what the receiver answered, and 0 while it has not.
	Status int
}

// A Responder chooses the status for a delivery. Its context ends when the sender hangs up.
type Responder func(context.Context, Delivery) int

// An Endpoint is a registered receiver that keeps nothing. It fails the test on any delivery that
// the official Standard Webhooks verifier refuses.
type Endpoint struct {
	URL       string
	WebhookID string
	Secret    string

	t        testing.TB
	respond  Responder
	verifier *standardwebhooks.Webhook
}

// NewEndpoint registers for these event types. With none it only serves callbacks.
func NewEndpoint(t testing.TB, admin *Client, respond Responder, eventTypes ...string) *Endpoint {
	t.Helper()
	e := &Endpoint{t: t, respond: respond}
	server := httptest.NewUnstartedServer(http.HandlerFunc(e.receive))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	e.URL = "http://" + server.Listener.Addr().String() + "/hooks"

	reply := admin.Post("/v1/webhooks", Object{"url": e.URL, "events": append([]string{}, eventTypes...)})
	endpoint := Decode[struct{ ID, Secret string }](t, reply, http.StatusCreated)
	e.WebhookID, e.Secret = endpoint.ID, endpoint.Secret
	var err error
	if e.verifier, err = standardwebhooks.NewWebhook(e.Secret); err != nil {
		t.Fatalf("the official verifier refuses the endpoint's secret: %v", err)
	}
	server.Start()
	return e
}

func (e *Endpoint) receive(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // the sender was killed in mid-request
	}
	if err := e.verifier.Verify(body, request.Header); err != nil {
		e.t.Errorf("the official verifier refuses a delivery: %v\n%v\n%s", err, request.Header, body)
	}
	var payload struct {
		Type string
		Data Approval
	}
	if err := json.Unmarshal(body, &payload); err != nil {
		e.t.Errorf("read a delivery: %v\n%s", err, body)
	}
	w.WriteHeader(e.respond(request.Context(), Delivery{
		ID: request.Header.Get("webhook-id"), Header: request.Header.Clone(), Body: body,
		Type: payload.Type, Approval: payload.Data,
	}))
}
