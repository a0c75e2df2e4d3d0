package approvals

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const statsPolicy = `{"rules":[{"name":"free","tools":["free"],"effect":"allow"},{"name":"banned","tools":["banned"],"effect":"deny"},` +
	`{"name":"joint","tools":["joint"],"effect":"review","quorum":2},` +
	`{"name":"lazy","tools":["lazy"],"effect":"review","expires_in":"1h","on_timeout":"allow"}]}`

// statsWorkspace has a viewer, and the reviewer "erin" beside "dana".
type statsWorkspace struct {
	*servertest.Workspace
	viewer, erin *client
}

func withStats(ws *servertest.Workspace) statsWorkspace {
	return statsWorkspace{ws, ws.As(auth.Viewer, "vera"), ws.As(auth.Reviewer, "erin")}
}

func (ws statsWorkspace) govern() statsWorkspace {
	ws.Admin.Do(http.MethodPut, "/v1/policy", statsPolicy).Want(200)
	return ws
}

func (ws statsWorkspace) stats(query string) *response {
	ws.T.Helper()
	return getWhenReady(ws.Workspace, ws.viewer, "/v1/stats"+query).Want(200)
}

func (ws statsWorkspace) vote(by *client, asked *response, version int, decisions ...string) {
	ws.T.Helper()
	by.Post(pathOf(asked)+"/decisions", with(batch(decisions...), "/version", strconv.Itoa(version))).Want(200)
}

// askEarlier asks, and moves the ask and its deadline into the past.
func (ws statsWorkspace) askEarlier(by time.Duration, tools ...string) *response {
	ws.T.Helper()
	asked := ws.Ask(callsTo(tools...))
	ws.Exec(`UPDATE approvals SET created_at = created_at - $2::interval, expires_at = expires_at - $2::interval WHERE id = $1`, asked.ID(), by)
	return asked
}

func callsTo(tools ...string) string {
	var actions, configs []string
	for _, tool := range tools {
		actions = append(actions, `{"name":"`+tool+`","args":{"amount_cents":1}}`)
		configs = append(configs, `{"action_name":"`+tool+`","allowed_decisions":["approve","edit","reject","respond"]}`)
	}
	return ownThread(`{"thread_id":"t","interrupt_id":"i","action_requests":[` + strings.Join(actions, ",") +
		`],"review_configs":[` + strings.Join(configs, ",") + `]}`)
}

// countsIn spells a list's tallies as "name outcome=count ...", in order of name.
func countsIn(report *response, list string) (rows []string) {
	for _, tally := range report.At(list).Elements() {
		row := string(tally.Get("name").Text())
		for _, outcome := range strings.Fields("allowed approved cancelled denied edited expired rejected responded withdrawn") {
			if count := string(tally.Get(outcome)); count != "0" {
				row += " " + outcome + "=" + count
			}
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	return rows
}

func (ws statsWorkspace) wantCounts(report *response, list string, want ...string) {
	ws.T.Helper()
	if got := countsIn(report, list); !slices.Equal(got, want) {
		ws.T.Errorf("%s are %q\nwant %q", list, got, want)
	}
}

func (ws statsWorkspace) wantAbout(report *response, path string, want time.Duration) {
	ws.T.Helper()
	// The slack above is for the test's own running time.
	if got, _ := strconv.ParseFloat(string(report.At(path)), 64); got < 0.955*want.Seconds() || got > 1.045*(want.Seconds()+60) {
		ws.T.Errorf("%s is %v, want about %v", path, got, want.Seconds())
	}
}
