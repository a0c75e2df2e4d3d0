package web_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// figures reloads a dashboard for as long as it says to, which it does while the counting is slow.
func (r reader) figures(path string) (s screen) {
	r.T.Helper()
	servertest.Eventually(r.T, "the figures", func() bool {
		s = r.get(path)
		return !strings.Contains(s.html, ">Reload</a>")
	})
	return s
}

func TestDashboardShowsTheBacklogOutcomesAndLooseEnds(t *testing.T) {
	root, api := signInAdmin(t)
	root.get("/dashboard").want(200, "No figures yet")
	root.AskFor("deploy", `{}`)
	root.figures("/dashboard").want(200, "Waiting now1", "Nothing closed in the last 30 days", "Backlog by age")

	decide := func(tool, decision string) string {
		path := "/v1/approvals/" + root.AskFor(tool, `{}`)
		api.Post(path+"/decisions", `{"decisions":[{"type":"`+decision+`"}]}`).Want(200)
		return path
	}
	const holder = `"holder":"0123456789abcdef"`
	for range 4 {
		decide("refund", "approve")
	}
	root.Agent.Post(decide("email", "approve")+"/claim", `{`+holder+`}`).Want(200)
	rejected := decide("wipe", "reject")
	root.Agent.Post(rejected+"/claim", `{`+holder+`}`).Want(200)
	root.Agent.Post(rejected+"/outcomes", `{`+holder+`,"outcomes":[{"action":0,"status":"succeeded"}]}`).Want(200)

	page := root.figures("/dashboard").want(200, "Actions closed6", "Approved unchanged83%", "Approved 5", "Rejected 1", "Time to decide",
		"Approved, not claimed4", "refund", "Outcome unknown1", "email", "Ran without approval1", "wipe",
		"By tool", "refund 4100%", "By agent", "billing 683%", "By reviewer", "root 683%").wantNo("style=", "NaN", "ZgotmplZ")
	root.get(adminLink(page, "See all: Ran without")).want(200, "wipe").wantNo("email")
	root.get("/dashboard?period=ever").want(422)
}

func TestDashboardCoversTheChosenPeriodAndDrawsItsFindings(t *testing.T) {
	root, _ := signInAdmin(t)
	root.AskFor("deploy", `{}`)
	if _, err := root.DB().Exec(t.Context(), `
		INSERT INTO stats_days SELECT w.id, day, dimension, coalesce(tallied, day::text), 1200, $2
		FROM workspaces w, (SELECT (now() AT TIME ZONE 'UTC')::date - 40) d (day),
		     (VALUES ('day', NULL), ('tool', 'refund'), ('reviewer', 'dana')) t (dimension, tallied)
		WHERE w.name = $1`, root.Name, stats.Tally{stats.Approved: 1199, stats.Rejected: 1, stats.TooQuick: 300}.Encode()); err != nil {
		t.Fatal(err)
	}
	root.figures(adminLink(root.get("/dashboard"), "7 days")).want(200, "Nothing closed in the last 7 days").wantNo("Findings")
	for _, period := range []string{"13 weeks", "12 months"} {
		root.figures(adminLink(root.get("/dashboard"), period)).want(200, "Actions closed1,200", ">99%", "Approved: 1,199",
			"No person decided anything", "refundNearly always approved", "danaToo quick", "<1%")
	}
}

func TestDashboardShowsAViewerOnlyCountsOfFailingWebhooks(t *testing.T) {
	root, api := signInAdmin(t)
	for _, status := range []int32{200, 410, 503} {
		address, _ := adminReceiver(t, status)
		api.Post("/v1/webhooks", `{"url":"`+address+`/private-token?key=hidden"}`).Want(201)
	}
	root.AskFor("refund", `{}`)
	adminAwait(root, "/dashboard", "1 delivery being retried, and 1 given up").want(200, "2 of 3", "private-token", "Disabled", "private-token", "1 retrying").wantNo("key=hidden")
	signIn(root.Workspace, auth.Principal{Role: auth.Viewer, Name: "val"}).get("/dashboard").want(200, "2 of 3", "1 webhook is disabled").wantNo("private-token", "whk_")
}

func TestDashboardShowsTheRestWhileTheFiguresAreCounted(t *testing.T) {
	root, api := signInAdmin(t)
	// This is the lock of whoever is counting the workspace's events.
	if _, err := root.DB().Exec(t.Context(),
		`SELECT pg_advisory_lock($1::bigint + id) FROM workspaces WHERE name = $2`, int64(0x61707273_00000000), root.Name); err != nil {
		t.Fatal(err)
	}
	root.AskFor("deploy", `{}`)
	api.Post("/v1/approvals/"+root.AskFor("refund", `{}`)+"/decisions", `{"decisions":[{"type":"approve"}]}`).Want(200)
	root.get("/dashboard").want(200, "Waiting now1", "still being counted", "Backlog by age", "Failing webhooks", "Approved, not claimed1").wantNo("Actions closed")
}
