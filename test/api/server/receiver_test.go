package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// receiver takes webhooks on loopback.
type receiver struct {
	URL     string
	arrived chan message
	answer  atomic.Pointer[http.HandlerFunc]
	t       *testing.T
	close   func()
}

type message struct {
	target string
	header http.Header
	body   rawjson.Value
}

func newReceiver(t *testing.T, status int) *receiver {
	r := &receiver{arrived: make(chan message, 1000), t: t}
	r.answerWith(status)
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		answer := *r.answer.Load() // First, so that a test that has seen a message cannot change its answer.
		r.arrived <- message{request.RequestURI, request.Header, body}
		answer(w, request)
	}))
	// It stays open. The shared replica goes on retrying after the test has ended, and must not
	// find another test's receiver on this port.
	t.Cleanup(func() { r.answerWith(http.StatusOK) })
	r.close = listener.Close
	r.URL = listener.URL
	return r
}

func (r *receiver) answerBy(handler http.HandlerFunc) { r.answer.Store(&handler) }

func (r *receiver) answerWith(status int) {
	r.answerBy(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// hang leaves requests unanswered until their status is sent on the channel.
func (r *receiver) hang() chan<- int {
	release := make(chan int, 1)
	r.answerBy(func(w http.ResponseWriter, request *http.Request) {
		select {
		case status := <-release:
			w.WriteHeader(status)
		case <-request.Context().Done():
		case <-r.t.Context().Done():
		}
	})
	return release
}

// next waits for a message, and checks it against the OpenAPI file.
func (r *receiver) next() message {
	r.t.Helper()
	select {
	case m := <-r.arrived:
		expect.Equal(r.t, "Content-Type", m.header.Get("Content-Type"), "application/json")
		schema := "WebhookPayload"
		if m.at("type") == "audit.checkpoint" {
			schema = "CheckpointPayload"
		} else if strings.HasPrefix(m.at("type"), "notice.") {
			schema = "NoticePayload"
		}
		if err := servertest.ConformsTo(schema, m.body); err != nil {
			r.t.Errorf("the payload breaks its schema: %v", err)
		}
		return m
	case <-time.After(servertest.Patience):
		r.t.Fatal("no webhook arrived")
		return message{}
	}
}

func (m message) id() string { return m.header.Get("webhook-id") }

func (m message) at(path string) string { return field(m.body, path) }

// signedWith asks the official Standard Webhooks verifier.
func (m message) signedWith(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(m.body, m.header) == nil
}

// endpoint is a registered webhook, as its admin sees it.
type endpoint struct {
	id, path, secret string
	ws               *servertest.Workspace
}

const (
	onlyCreated   = `"events": ["approval.created"]`
	onlyDecided   = `"events": ["approval.decided"]`
	onlyCallbacks = `"events": []`
)

func register(ws *servertest.Workspace, url string, members ...string) endpoint {
	ws.T.Helper()
	body := "{" + strings.Join(append(members, fmt.Sprintf(`"url": %q`, url)), ", ") + "}"
	created := ws.Admin.Post("/v1/webhooks", body).Want(http.StatusCreated)
	return endpoint{created.ID(), "/v1/webhooks/" + created.ID(), created.Text("secret"), ws}
}

func callbackTo(url string) string { return fmt.Sprintf(`"callback_url": %q`, url) }

func (e endpoint) status() string { return e.ws.Admin.Get(e.path).Text("status") }

// log returns the deliveries for all that has happened so far, newest first.
func (e endpoint) log(query string) []rawjson.Value {
	e.ws.T.Helper()
	e.ws.AwaitSealed()
	return e.ws.Admin.Get(e.path + "/deliveries?" + query).Items()
}

// await returns the approval's newest delivery once it has this status after so many attempts or more.
func (e endpoint) await(approvalID, status string, attempts int) (delivery rawjson.Value) {
	e.ws.T.Helper()
	servertest.Eventually(e.ws.T, fmt.Sprintf("a delivery that is %s after %d attempts", status, attempts), func() bool {
		delivery = e.ws.Admin.Get(e.path + "/deliveries?approval_id=" + approvalID).At("items/0")
		count, _ := strconv.Atoi(field(delivery, "attempt_count"))
		return field(delivery, "status") == status && count >= attempts
	})
	return delivery
}

func (e endpoint) replay(deliveryID string) *servertest.Response {
	return e.ws.Admin.Post(e.path+"/deliveries/"+deliveryID+"/replay", "")
}

// answerLater refuses with a long Retry-After, so that the only retries are those that retryNow asks for.
func answerLater(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Retry-After", "3600")
	w.WriteHeader(http.StatusServiceUnavailable)
}

// retryNow brings forward a retry that answerLater put off.
func (e endpoint) retryNow() {
	e.ws.T.Helper()
	servertest.Eventually(e.ws.T, "a retry to be scheduled", func() bool {
		return e.ws.Exec(`
			UPDATE river_job SET state = 'available', scheduled_at = now() WHERE queue = $1 AND state = 'scheduled'`, e.id) > 0
	})
	// Only a hint, which saves waiting for River's next poll.
	e.ws.Exec(`SELECT pg_notify(current_schema() || '.river_insert', json_build_object('queue', $1::text)::text)`, e.id)
}
