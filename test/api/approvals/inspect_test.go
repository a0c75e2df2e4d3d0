package approvals

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const inspectingPolicy = `rules:
- {name: no-pushes, tools: deploy_shell, when: 'shell(args.text).runs(["rm", "git push"])', effect: deny, reason: Not from here.}
- {name: status, tools: bash, when: 'shell(args.text).only(["git status", "ls"])', effect: allow}
- {name: reads, tools: reader, when: 'shell(args.text).reads_within("/repo")', effect: allow}
- {name: writes, tools: writer, when: 'shell(args.text).writes_within("/repo")', effect: allow}
- {name: folder, tools: write_file, when: path(args.text).under("/repo"), effect: allow}
- {name: host, tools: fetch, when: url(args.text).host == "api.example.com", effect: allow}
- {name: queries, tools: run_sql, when: sql(args.text).reads_only(), effect: allow}
`

func requestWithText(tool, text string) string {
	return servertest.Request{Calls: []servertest.Call{{Tool: tool, Args: `{"text":` + text + `}`}}}.JSON()
}

func TestRulesUnderstandTheirArguments(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	putPolicy(ws, inspectingPolicy).Want(200).WantJSON("warnings", `[]`)
	for _, c := range []struct{ tool, text, rule string }{
		{"bash", `"git status -s && ls"`, "status"},
		{"bash", `["git", "status", "; rm x"]`, "status"},
		{"bash", `"git status && rm -rf x"`, ""},
		{"bash", `"git status\nrm -rf x"`, ""},
		{"bash", `"ls $(rm x)"`, ""},
		{"bash", `"ls > x"`, ""},
		{"bash", `"PATH=. ls"`, ""},
		{"bash", `"ls() { rm x; }; ls"`, ""},
		{"deploy_shell", `"'/bin/r'm x"`, "no-pushes"},
		{"deploy_shell", `"sudo env A=1 timeout 5 sh -c 'git -C x push'"`, "no-pushes"},
		{"deploy_shell", `"ls | xargs rm"`, "no-pushes"},
		{"deploy_shell", `"find . -exec rm {} +"`, "no-pushes"},
		{"deploy_shell", `"echo rm"`, ""},
		{"reader", `"grep -n x src/a.go | sort"`, "reads"},
		{"reader", `"sort -o b a"`, ""},
		{"reader", `"cat /repo/../etc/app.conf"`, ""},
		{"writer", `"sort a > b"`, "writes"},
		{"writer", `"cp a /etc/b"`, ""},
		{"write_file", `"/repo/a/../b"`, "folder"},
		{"write_file", `"/repo/../etc/app.conf"`, ""},
		{"write_file", `"/repo2/a"`, ""},
		{"fetch", `"https://API.example.com:443/v1"`, "host"},
		{"fetch", `"https://api.example.com@evil.test/"`, ""},
		{"run_sql", `"SELECT count(*) FROM users"`, "queries"},
		{"run_sql", `"SELECT 1; DROP TABLE users"`, ""},
		{"run_sql", `"SELECT pg_terminate_backend(1)"`, ""},
	} {
		want := `"pending"`
		if c.rule != "" {
			want = `"rule:` + c.rule + `"`
		}
		asked := ws.Ask(requestWithText(c.tool, c.text))
		got := string(asked.At("status"))
		if got != `"pending"` {
			got = string(asked.At("decided_by/0"))
		}
		if got != want {
			t.Errorf("%s %s gave %s, want %s", c.tool, c.text, got, want)
		}
	}
}

func TestUnclearTextGoesToAPersonWhoIsToldWhy(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	putPolicy(ws, inspectingPolicy+"- {name: the-rest, effect: allow}").Want(200)
	for _, c := range []struct{ tool, text, rule, why string }{
		{"bash", "$tool status", "status", "the name of a program is computed"},
		{"write_file", "~/a", "folder", "the path starts with a tilde"},
		{"fetch", `https://api.example.com\@evil.test`, "host", "clients differ on its host"},
		{"run_sql", "SELECT 'a", "queries", "the query is not valid"},
	} {
		asked := ws.Ask(requestWithText(c.tool, strconv.Quote(c.text)))
		asked.WantJSON("status", `"pending"`)
		ws.Reviewer.Get(pathOf(asked)).WantMention("reviews/0/rules/0/note", fmt.Sprintf("The rule %q cannot tell for certain", c.rule), c.why)
	}
	ws.Ask(requestWithText("deploy_shell", `"$tool x"`)).WantMention("decisions/0/message", "the name of a program is computed")
}

func TestAnEditIsInspectedToo(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	putPolicy(ws, inspectingPolicy).Want(200)
	id := ws.Ask(requestWithText("deploy_shell", `"ls"`)).ID()
	ws.Decide(id, edit(`{"text":"ls; sudo rm x"}`)).WantMention("detail", `"no-pushes" denies`)
}

func TestRulesSeeTheThreadTheOwnerAndTheTimeOfAsking(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	before := ws.Ask(refundOf("1")).Time("created_at")
	enact(ws, fmt.Sprintf(`name: seen, effect: deny, when: 'thread_id == "t1" && owner == "dana" && now >= timestamp(%q) && now < timestamp(%q)'`,
		before.Format(time.RFC3339Nano), before.Add(time.Hour).Format(time.RFC3339Nano)))
	owned := ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "helper", Owner: "dana"})
	inThread := func(id string) string { return with(refund, "/thread_id", strconv.Quote(id)) }
	owned.Post("/v1/approvals", inThread("t1")).Want(201).WantJSON("decided_by", `["rule:seen"]`)
	owned.Post("/v1/approvals", inThread("t2")).Want(201).WantJSON("status", `"pending"`)
	ws.Ask(inThread("t1")).WantJSON("status", `"pending"`)

	// The agent's key is remembered by now, and its owner must not be.
	ws.UpdatePrincipal("helper", `{"owner":"kim"}`).Want(200)
	owned.Post("/v1/approvals", with(inThread("t1"), "/interrupt_id", `"i2"`)).Want(201).WantJSON("status", `"pending"`)
}
