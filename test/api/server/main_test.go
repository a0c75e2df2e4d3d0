package server_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// office is a replica with an admin, an agent and a reviewer in one workspace.
type office struct {
	*servertest.Server
	admin, agent, reviewer *servertest.Client

	db *pgx.Conn
	t  *testing.T
}

// newOffice also marks the test as parallel.
func newOffice(t *testing.T, options ...servertest.Option) *office {
	t.Helper()
	t.Parallel()
	return officeOn(t, servertest.Start(t, options...), auth.DefaultWorkspace)
}

func officeOn(t *testing.T, replica *servertest.Server, workspace string) *office {
	t.Helper()
	as := func(role auth.Role, name string) *servertest.Client {
		return replica.AsPrincipal(workspace, auth.Principal{Role: role, Name: name})
	}
	return &office{replica, as(auth.Admin, "root"), as(auth.Agent, "billing"), as(auth.Reviewer, "dana"), replica.DB(), t}
}

// on returns the same people, calling another replica.
func (o *office) on(replica *servertest.Server) *office {
	return &office{replica, replica.WithKey(o.admin.Key), replica.WithKey(o.agent.Key), replica.WithKey(o.reviewer.Key), o.db, o.t}
}

// request is the body of a one-action approval, with any further members.
func request(threadID, args string, members ...string) string {
	return fmt.Sprintf(`{%s"thread_id": %q, "interrupt_id": "i1",
		"action_requests": [{"name": "refund_order", "args": %s}],
		"review_configs": [{"action_name": "refund_order", "allowed_decisions": ["approve", "edit", "reject"]}]}`,
		strings.Join(append(members, ""), ", "), threadID, args)
}

func (o *office) ask(members ...string) (approvalID string) {
	o.t.Helper()
	return o.post(request(rand.Text(), `{"amount_cents": 4200}`, members...))
}

func (o *office) post(body string) (approvalID string) {
	o.t.Helper()
	return o.agent.Post("/v1/approvals", body).Want(http.StatusCreated).Text("id")
}

func (o *office) approve(id string) {
	o.t.Helper()
	o.reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(http.StatusOK)
}

func (o *office) claim(id string) {
	o.t.Helper()
	o.agent.Post("/v1/approvals/"+id+"/claim", `{"holder": "worker-1"}`).Want(http.StatusOK)
}

func (o *office) cancel(id string) {
	o.t.Helper()
	o.agent.Post("/v1/approvals/"+id+"/cancel", "").Want(http.StatusOK)
}

func (o *office) revoke(id string) {
	o.t.Helper()
	o.reviewer.Post("/v1/approvals/"+id+"/revoke", "").Want(http.StatusOK)
}

// passValidity only moves the time. Noticing is left to the server.
func (o *office) passValidity(id string) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET stale_at = clock_timestamp() WHERE id = $1`, id)
}

func (o *office) expire(id string) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE id = $1`, id)
	same(o.t, "status", o.agent.Get("/v1/approvals/"+id).Text("status"), "expired")
}

func (o *office) exec(sql string, args ...any) (rows int64) {
	o.t.Helper()
	tag, err := o.db.Exec(o.t.Context(), sql, args...)
	if err != nil {
		o.t.Fatal(err)
	}
	return tag.RowsAffected()
}

// settle waits until every change so far has its event and its deliveries. After it, a delivery
// that is missing from the log will never be made.
func (o *office) settle() {
	o.t.Helper()
	servertest.Eventually(o.t, "the sealer", func() bool { return o.exec(`SELECT FROM event_outbox`) == 0 })
}

// wholeDatabase is the text of every row, with byte strings in hex.
func (o *office) wholeDatabase() string {
	o.t.Helper()
	rows, _ := o.db.Query(o.t.Context(), `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`)
	var dump []string
	for _, table := range must(pgx.CollectRows(rows, pgx.RowTo[string]))(o.t) {
		rows, _ := o.db.Query(o.t.Context(), `SELECT t::text FROM `+table+` t`)
		dump = append(dump, must(pgx.CollectRows(rows, pgx.RowTo[string]))(o.t)...)
	}
	return strings.Join(dump, "\n")
}

func (o *office) metric(series string) float64 {
	o.t.Helper()
	scrape := must(http.NewRequestWithContext(o.t.Context(), http.MethodGet, o.MetricsURL, nil))(o.t)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(scrape)
	if err != nil {
		o.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	_, rest, found := strings.Cut(string(must(io.ReadAll(response.Body))(o.t)), "\n"+series+" ")
	if !found {
		o.t.Fatalf("the metrics have no %s", series)
	}
	value, _, _ := strings.Cut(rest, "\n")
	return must(strconv.ParseFloat(value, 64))(o.t)
}

func items(response *servertest.Response) []rawjson.Value {
	var all []rawjson.Value
	for _, item := range response.Want(http.StatusOK).At("items").Elements() {
		all = append(all, item)
	}
	return all
}

// field is the string at a path, or the JSON there if it is no string.
func field(value rawjson.Value, path string) string {
	found := servertest.At(value, path)
	if strings.HasPrefix(string(found), `"`) {
		return string(found.Text())
	}
	return string(found)
}

// column joins one field of each value with spaces.
func column(values []rawjson.Value, path string) string {
	fields := make([]string, len(values))
	for i, value := range values {
		fields[i] = field(value, path)
	}
	return strings.Join(fields, " ")
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func mentions(t testing.TB, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Errorf("%q does not mention %q", text, want)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
