package server_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func eventsAbout(ws *servertest.Workspace, subject string) (some []rawjson.Value) {
	ws.T.Helper()
	for _, event := range ws.Events() {
		if field(event, "subject") == subject {
			some = append(some, event)
		}
	}
	return some
}

// verifyChain does what an auditor would, from the API's fields and without the service's code.
func verifyChain(t *testing.T, events []rawjson.Value) {
	t.Helper()
	previous := strings.Repeat("0", 64)
	for i, event := range events {
		at := func(path string) string { return field(event, path) }
		micros := expect.Must(time.Parse(time.RFC3339, at("timestamp")))(t).UnixMicro()
		sum := sha256.Sum256([]byte(strings.Join([]string{
			"approvald-event-v1", at("workspace"), at("seq"), at("type"), strconv.FormatInt(micros, 10), at("actor"), at("entrance"),
			at("subject"), sortedJSON(t, at("details")), at("content_hash"), previous, "",
		}, "\n")))
		if at("seq") != strconv.Itoa(i+1) || at("prev_hash") != previous || at("hash") != hex.EncodeToString(sum[:]) {
			t.Fatalf("the chain breaks at event %d: %s", i+1, event)
		}
		previous = at("hash")
	}
}

func sortedJSON(t *testing.T, text string) string {
	var decoded any
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatal(err)
	}
	return string(expect.Must(json.Marshal(decoded))(t))
}

func TestEachWorkspacesChainHasNoGapUnderWritersOnTwoReplicas(t *testing.T) {
	first := servertest.IsolatedWorkspace(t)
	second := servertest.NewWorkspace(t, first.Replica())
	const writersEach, cycles = 4, 8
	before := len(first.Events())
	stream := follow(first, first.Admin, "")

	var writers sync.WaitGroup
	for place, ws := range []*servertest.Workspace{first, second, first.On(second.Server), second.On(first.Server)} {
		for writer := range writersEach / 2 {
			writers.Go(func() {
				for cycle := range cycles {
					path := "/v1/approvals/" + ws.TryAsk(request(fmt.Sprint(place, writer, cycle), `{}`)).ID()
					ws.Reviewer.Post(path+"/decisions", `{"decisions": [{"type": "approve"}]}`)
					ws.Agent.Post(path+"/claim", `{"holder": "h"}`)
				}
			})
		}
	}
	writers.Wait()

	for _, ws := range []*servertest.Workspace{first, second} {
		events := ws.Events()
		expect.Equal(t, "events", len(events), before+3*writersEach*cycles)
		verifyChain(t, events)
		histories := map[string][]rawjson.Value{}
		for _, event := range events[before:] {
			histories[field(event, "approval_id")] = append(histories[field(event, "approval_id")], event)
		}
		for id, history := range histories {
			expect.Equal(t, id, column(history, "type"), "approval.created approval.decided approval.claimed")
		}
	}
	for _, event := range first.Events() {
		expect.Equal(t, "streamed meanwhile", string(stream.next()), string(event))
	}
}

func TestEventsSayWhoDidWhatAndRepeatsAddNone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expect.Equal(t, "a command's entrance", column(eventsAbout(ws, ws.Admin.KeyID), "entrance"), "command")
	before := len(ws.Events())

	decided := ws.Ask(request("t1", `{}`)).ID()
	cancelled := askRefund(ws)
	for range 2 {
		ws.Approve(decided)
		ws.TryAsk(request("t1", `{}`)).Want(http.StatusOK)
		ws.Cancel(cancelled).Want(http.StatusOK)
	}
	ws.Reviewer.Post("/v1/approvals/"+decided+"/decisions", `{"decisions": [{"type": "reject"}]}`).Want(http.StatusConflict)
	ws.Claim(decided, "worker-1").Want(http.StatusOK)
	ws.Claim(decided, "worker-1").Want(http.StatusOK)
	expire(ws, ws.Ask(request("t1", `{}`)).ID())
	hook := register(ws, newReceiver(t, http.StatusOK).URL)
	hook.rotate()
	ws.Admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)

	events := ws.Events()
	verifyChain(t, events)
	var got []string
	for _, event := range events[before:] {
		got = append(got, field(event, "type")+" "+field(event, "entrance")+":"+field(event, "actor"))
	}
	expect.Equal(t, "events", strings.Join(got, "\n"), strings.Join([]string{
		"approval.created api:billing", "approval.created api:billing", "approval.decided api:dana", "approval.cancelled api:billing",
		"approval.decision_refused api:dana",
		"approval.claimed api:billing", "approval.superseded api:billing", "approval.created api:billing", "approval.expired system:",
		"webhook.created api:root", "webhook.rotated api:root", "webhook.deleted api:root",
	}, "\n"))
}

func TestEventsHoldSaltedHashesAndNoContent(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	url := newReceiver(t, http.StatusOK).URL + "/hush"
	register(ws, url+"?token=hush", onlyCallbacks)
	body := `{"thread_id": "hush", "interrupt_id": "hush", "requested_for": "hush", "labels": {"hush": "hush"},
		"metadata": "hush", "context": "hush", ` + callbackTo(url) + `,
		"action_requests": [{"name": "pay", "args": {"hush": "hush"}, "description": "hush", "tool_call_id": "hush"}],
		"review_configs": [{"action_name": "pay", "allowed_decisions": ["reject"]}]}`
	rejected := ws.Ask(body).ID()
	decided := ws.Reviewer.Post("/v1/approvals/"+rejected+"/decisions", `{"decisions": [{"type": "reject", "message": "hush"}]}`)
	ws.Agent.Post("/v1/approvals/"+rejected+"/claim", `{"holder": "hush"}`).Want(http.StatusOK)
	cancelled := ws.Ask(body).ID()
	ws.Agent.Post("/v1/approvals/"+cancelled+"/cancel", `{"reason": "hush"}`).Want(http.StatusOK)

	tables := map[string]string{
		"approval.created": "approval_requests", "approval.decided": "approval_answers", "approval.cancelled": "approval_answers",
	}
	hashes := map[string]bool{}
	for _, event := range ws.Events() {
		if text := string(event); strings.Contains(text, "hush") || strings.Contains(text, decided.Text("digest")[len("sha256:"):]) {
			t.Errorf("an event holds content: %s", event)
		}
		if table, storesContent := tables[field(event, "type")]; storesContent {
			hashes[field(event, "content_hash")] = true
			expect.Equal(t, "rows that match the hash in "+field(event, "type"), ws.Exec(`
				SELECT FROM `+table+` WHERE approval_id = $1 AND length(salt) >= 16 AND encode(sha256(salt || body), 'hex') = $2`,
				field(event, "approval_id"), field(event, "content_hash")), 1)
		}
	}
	expect.Equal(t, "distinct hashes, though one request was made twice", len(hashes), 4)
}

func TestEventsArePagedByNumber(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expect.Equal(t, "events", len(ws.Events()), 6) // Three principals, each with a key.
	for query, want := range map[string]string{
		"":                          "[1 2 3 4 5 6] 6 false",
		"limit=2":                   "[1 2] 2 true",
		"after=2&limit=3":           "[3 4 5] 5 true",
		"after=3&limit=3":           "[4 5 6] 6 false",
		"after=4&limit=100000":      "[5 6] 6 false",
		"after=6":                   "[] 6 false",
		"after=9223372036854775807": "[] 9223372036854775807 false",
	} {
		page := ws.Admin.Get("/v1/events?" + query)
		expect.Equal(t, query, fmt.Sprintf("[%s] %s %s", column(page.Items(), "seq"), page.At("next_after"), page.At("has_more")), want)
	}
	for _, query := range []string{"after=-1", "after=x", "after=1.5", "after=9223372036854775808", "limit=0", "cursor=1"} {
		expect.Equal(t, query, ws.Admin.Get("/v1/events?"+query).Status, http.StatusUnprocessableEntity)
	}
}

func TestAStalledSealerShowsInMetricsAndCatchesUp(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	const sealerLock = 0x61707276_00000002
	const unsealed, lag = `approvald_unsealed_events{workspace="default"}`, `approvald_sealer_lag_seconds{workspace="default"}`
	hook := register(ws, newReceiver(t, http.StatusOK).URL, onlyDecided)
	before := len(ws.Events())

	ws.Exec(`SELECT pg_advisory_lock($1)`, sealerLock)
	id := askRefund(ws)
	ws.Approve(id)
	// More than the sealer takes at once.
	const backlog = 1500
	ws.Exec(`
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject)
		SELECT id, 'key.created', now() - interval '1 hour', '', 'command', 'key_' || n FROM workspaces, generate_series(1, $1) n`, backlog)
	expect.Equal(t, "unsealed", ws.Metric(unsealed), 2+backlog)
	expect.Equal(t, "lag shows", ws.Metric(lag) >= 3600, true)
	expect.Equal(t, "sealed meanwhile", len(ws.Admin.Get("/v1/events").Items()), before)

	ws.Exec(`SELECT pg_advisory_unlock($1)`, sealerLock)
	hook.await(id, "succeeded", 1)
	servertest.Eventually(t, "the lag to end", func() bool { return ws.Metric(unsealed) == 0 && ws.Metric(lag) == 0 })
	stream := follow(ws, ws.Admin, "")
	events := make([]rawjson.Value, before+2+backlog)
	for i := range events {
		events[i] = stream.next()
	}
	verifyChain(t, events)
}
