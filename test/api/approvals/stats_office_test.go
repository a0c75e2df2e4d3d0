package approvals

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
)

const statsPolicy = `{"rules":[{"name":"free","tools":["free"],"effect":"allow"},{"name":"banned","tools":["banned"],"effect":"deny"},` +
	`{"name":"joint","tools":["joint"],"effect":"review","quorum":2},` +
	`{"name":"lazy","tools":["lazy"],"effect":"review","expires_in":"1h","on_timeout":"allow"}]}`

// statsOffice has a viewer, and the reviewer "erin" beside "dana".
type statsOffice struct {
	*office
	viewer, erin *client
}

func withStats(o *office) statsOffice {
	return statsOffice{o, o.as(auth.Viewer, "vera"), o.as(auth.Reviewer, "erin")}
}

func (o statsOffice) govern() statsOffice {
	o.admin().Do(http.MethodPut, "/v1/policy", statsPolicy).Want(200)
	return o
}

func (o statsOffice) stats(query string) *response {
	o.t.Helper()
	return o.getWhenReady(o.viewer, "/v1/stats"+query).Want(200)
}

func (o statsOffice) vote(by *client, asked *response, version int, decisions ...string) {
	o.t.Helper()
	by.Post(pathOf(asked)+"/decisions", with(batch(decisions...), "/version", strconv.Itoa(version))).Want(200)
}

// askEarlier asks, and moves the ask and its deadline into the past.
func (o statsOffice) askEarlier(by time.Duration, tools ...string) *response {
	o.t.Helper()
	asked := o.ask(callsTo(tools...))
	o.exec(`UPDATE approvals SET created_at = created_at - $2::interval, expires_at = expires_at - $2::interval WHERE id = $1`, asked.Text("id"), by)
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

func (o statsOffice) wantCounts(report *response, list string, want ...string) {
	o.t.Helper()
	if got := countsIn(report, list); !slices.Equal(got, want) {
		o.t.Errorf("%s are %q\nwant %q", list, got, want)
	}
}

func (o statsOffice) wantAbout(report *response, path string, want time.Duration) {
	o.t.Helper()
	// The slack above is for the test's own running time.
	if got, _ := strconv.ParseFloat(string(report.At(path)), 64); got < 0.955*want.Seconds() || got > 1.045*(want.Seconds()+60) {
		o.t.Errorf("%s is %v, want about %v", path, got, want.Seconds())
	}
}
