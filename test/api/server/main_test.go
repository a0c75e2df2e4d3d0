package server_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// request is the body of an approval for one refund, with any further members.
func request(threadID, args string, members ...string) string {
	return servertest.Request{
		ThreadID: threadID,
		Calls:    []servertest.Call{{Tool: "refund_order", Args: args}},
		Allowed:  []string{"approve", "edit", "reject"},
		Members:  members,
	}.JSON()
}

func askRefund(ws *servertest.Workspace, members ...string) (approvalID string) {
	ws.T.Helper()
	return ws.Ask(request(rand.Text(), `{"amount_cents": 4200}`, members...)).ID()
}

func expire(ws *servertest.Workspace, id string) {
	ws.T.Helper()
	ws.PassDeadline(id)
	expect.Equal(ws.T, "status", ws.Agent.Get("/v1/approvals/"+id).Text("status"), "expired")
}

// wholeDatabase is the text of every row, with byte strings in hex.
func wholeDatabase(ws *servertest.Workspace) string {
	ws.T.Helper()
	var dump []string
	for _, table := range servertest.Query[[]string](ws, `SELECT array_agg(quote_ident(tablename)) FROM pg_tables WHERE schemaname = current_schema()`) {
		dump = append(dump, servertest.Query[[]string](ws, `SELECT array_agg(t::text) FROM `+table+` t`)...)
	}
	return strings.Join(dump, "\n")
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
