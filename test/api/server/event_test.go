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
	"github.com/approvald/approvald/test/kit/servertest"
)

// events returns the log of all that has happened so far.
func (o *office) events() (all []rawjson.Value) {
	o.t.Helper()
	o.settle()
	for after := "0"; ; {
		page := o.admin.Get("/v1/events?after=" + after)
		all, after = append(all, items(page)...), field(page.Body, "next_after")
		if field(page.Body, "has_more") == "false" {
			return all
		}
	}
}

func (o *office) eventsAbout(subject string) (some []rawjson.Value) {
	o.t.Helper()
	for _, event := range o.events() {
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
		micros := must(time.Parse(time.RFC3339, at("timestamp")))(t).UnixMicro()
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
	return string(must(json.Marshal(decoded))(t))
}

func TestEachWorkspacesChainHasNoGapUnderWritersOnTwoReplicas(t *testing.T) {
	first := newOffice(t)
	second := officeOn(t, first.Replica(), "other")
	const writersEach, cycles = 4, 8
	before := len(first.events())
	stream := first.follow(first.admin, "")

	var writers sync.WaitGroup
	for place, o := range []*office{first, second, first.on(second.Server), second.on(first.Server)} {
		for writer := range writersEach / 2 {
			writers.Go(func() {
				for cycle := range cycles {
					path := "/v1/approvals/" + o.agent.Post("/v1/approvals", request(fmt.Sprint(place, writer, cycle), `{}`)).Text("id")
					o.reviewer.Post(path+"/decisions", `{"decisions": [{"type": "approve"}]}`)
					o.agent.Post(path+"/claim", `{"holder": "h"}`)
				}
			})
		}
	}
	writers.Wait()

	for _, o := range []*office{first, second} {
		events := o.events()
		same(t, "events", len(events), before+3*writersEach*cycles)
		verifyChain(t, events)
		histories := map[string][]rawjson.Value{}
		for _, event := range events[before:] {
			histories[field(event, "approval_id")] = append(histories[field(event, "approval_id")], event)
		}
		for id, history := range histories {
			same(t, id, column(history, "type"), "approval.created approval.decided approval.claimed")
		}
	}
	for _, event := range first.events() {
		same(t, "streamed meanwhile", string(stream.next()), string(event))
	}
}

func TestEventsSayWhoDidWhatAndRepeatsAddNone(t *testing.T) {
	o := newOffice(t)
	same(t, "a command's entrance", column(o.eventsAbout(o.admin.KeyID), "entrance"), "command")
	before := len(o.events())

	decided := o.post(request("t1", `{}`))
	cancelled := o.ask()
	for range 2 {
		o.approve(decided)
		o.agent.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusOK)
		o.cancel(cancelled)
	}
	o.reviewer.Post("/v1/approvals/"+decided+"/decisions", `{"decisions": [{"type": "reject"}]}`).Want(http.StatusConflict)
	o.claim(decided)
	o.claim(decided)
	o.expire(o.post(request("t1", `{}`)))
	hook := o.register(newReceiver(t, http.StatusOK).URL)
	hook.rotate()
	o.admin.Do(http.MethodDelete, hook.path, "").Want(http.StatusNoContent)

	events := o.events()
	verifyChain(t, events)
	var got []string
	for _, event := range events[before:] {
		got = append(got, field(event, "type")+" "+field(event, "entrance")+":"+field(event, "actor"))
	}
	same(t, "events", strings.Join(got, "\n"), strings.Join([]string{
		"approval.created api:billing", "approval.created api:billing", "approval.decided api:dana", "approval.cancelled api:billing",
		"approval.decision_refused api:dana",
		"approval.claimed api:billing", "approval.superseded api:billing", "approval.created api:billing", "approval.expired system:",
		"webhook.created api:root", "webhook.rotated api:root", "webhook.deleted api:root",
	}, "\n"))
}

func TestEventsHoldSaltedHashesAndNoContent(t *testing.T) {
	o := newOffice(t)
	url := newReceiver(t, http.StatusOK).URL + "/hush"
	o.register(url+"?token=hush", onlyCallbacks)
	body := `{"thread_id": "hush", "interrupt_id": "hush", "requested_for": "hush", "labels": {"hush": "hush"},
		"metadata": "hush", "context": "hush", ` + callbackTo(url) + `,
		"action_requests": [{"name": "pay", "args": {"hush": "hush"}, "description": "hush", "tool_call_id": "hush"}],
		"review_configs": [{"action_name": "pay", "allowed_decisions": ["reject"]}]}`
	rejected := o.post(body)
	decided := o.reviewer.Post("/v1/approvals/"+rejected+"/decisions", `{"decisions": [{"type": "reject", "message": "hush"}]}`)
	o.agent.Post("/v1/approvals/"+rejected+"/claim", `{"holder": "hush"}`).Want(http.StatusOK)
	cancelled := o.post(body)
	o.agent.Post("/v1/approvals/"+cancelled+"/cancel", `{"reason": "hush"}`).Want(http.StatusOK)

	tables := map[string]string{
		"approval.created": "approval_requests", "approval.decided": "approval_answers", "approval.cancelled": "approval_answers",
	}
	hashes := map[string]bool{}
	for _, event := range o.events() {
		if text := string(event); strings.Contains(text, "hush") || strings.Contains(text, decided.Text("digest")[len("sha256:"):]) {
			t.Errorf("an event holds content: %s", event)
		}
		if table, storesContent := tables[field(event, "type")]; storesContent {
			hashes[field(event, "content_hash")] = true
			same(t, "rows that match the hash in "+field(event, "type"), o.exec(`
				SELECT FROM `+table+` WHERE approval_id = $1 AND length(salt) >= 16 AND encode(sha256(salt || body), 'hex') = $2`,
				field(event, "approval_id"), field(event, "content_hash")), 1)
		}
	}
	same(t, "distinct hashes, though one request was made twice", len(hashes), 4)
}

func TestEventsArePagedByNumber(t *testing.T) {
	o := newOffice(t)
	same(t, "events", len(o.events()), 6) // Three principals, each with a key.
	for query, want := range map[string]string{
		"":                          "[1 2 3 4 5 6] 6 false",
		"limit=2":                   "[1 2] 2 true",
		"after=2&limit=3":           "[3 4 5] 5 true",
		"after=3&limit=3":           "[4 5 6] 6 false",
		"after=4&limit=100000":      "[5 6] 6 false",
		"after=6":                   "[] 6 false",
		"after=9223372036854775807": "[] 9223372036854775807 false",
	} {
		page := o.admin.Get("/v1/events?" + query)
		same(t, query, fmt.Sprintf("[%s] %s %s", column(items(page), "seq"), page.At("next_after"), page.At("has_more")), want)
	}
	for _, query := range []string{"after=-1", "after=x", "after=1.5", "after=9223372036854775808", "limit=0", "cursor=1"} {
		same(t, query, o.admin.Get("/v1/events?"+query).Status, http.StatusUnprocessableEntity)
	}
}

func TestAStalledSealerShowsInMetricsAndCatchesUp(t *testing.T) {
	o := newOffice(t)
	const sealerLock = 0x61707276_00000002
	const unsealed, lag = `approvald_unsealed_events{workspace="default"}`, `approvald_sealer_lag_seconds{workspace="default"}`
	hook := o.register(newReceiver(t, http.StatusOK).URL, onlyDecided)
	before := len(o.events())

	o.exec(`SELECT pg_advisory_lock($1)`, sealerLock)
	id := o.ask()
	o.approve(id)
	// More than the sealer takes at once.
	const backlog = 1500
	o.exec(`
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject)
		SELECT id, 'key.created', now() - interval '1 hour', '', 'command', 'key_' || n FROM workspaces, generate_series(1, $1) n`, backlog)
	same(t, "unsealed", o.metric(unsealed), 2+backlog)
	same(t, "lag shows", o.metric(lag) >= 3600, true)
	same(t, "sealed meanwhile", len(items(o.admin.Get("/v1/events"))), before)

	o.exec(`SELECT pg_advisory_unlock($1)`, sealerLock)
	hook.await(id, "succeeded", 1)
	servertest.Eventually(t, "the lag to end", func() bool { return o.metric(unsealed) == 0 && o.metric(lag) == 0 })
	stream := o.follow(o.admin, "")
	events := make([]rawjson.Value, before+2+backlog)
	for i := range events {
		events[i] = stream.next()
	}
	verifyChain(t, events)
}
