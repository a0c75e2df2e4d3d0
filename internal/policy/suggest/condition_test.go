package suggest_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
)

// A scenario's approved calls are each made 30 times, in turn, with # for the round.
type scenario struct {
	tool               string
	approved, rejected []string
	// allowed and reviewed are what the proposals must then do with new calls. Without any allowed, there must be none.
	allowed, reviewed []string
}

func (s scenario) run(t *testing.T) outcome {
	t.Helper()
	p := newPast(t)
	for round := 1; round <= 30; round++ {
		for _, args := range s.approved {
			p.approve(1, s.tool, strings.ReplaceAll(args, "#", fmt.Sprint(round)))
		}
		for _, args := range s.rejected {
			if round%10 == 5 {
				p.reject(s.tool, strings.ReplaceAll(args, "#", fmt.Sprint(round)))
			}
		}
	}
	got := p.suggest("")
	if s.allowed == nil {
		got.wantNone("")
		return got
	}
	got.want(policy.Allow, s.tool, s.allowed...)
	got.want(policy.Review, s.tool, s.reviewed...)
	if match := got.rules.Match(policy.Call{Tool: s.tool, Agent: "bot", Args: rawjson.Value(`{}`)}); match.Rule != nil || len(match.Failures) > 0 {
		t.Errorf("a call with no arguments gets %+v under\n%s", match, got.Document)
	}
	if warnings := got.rules.Warnings(); len(warnings) > 0 {
		t.Errorf("%q under\n%s", warnings, got.Document)
	}
	return got
}

func runAll(t *testing.T, scenarios map[string]scenario) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) { t.Log(s.run(t).Document) })
	}
}

// each gives one argument each of some texts.
func each(argument string, texts ...string) (calls []string) {
	for _, text := range texts {
		args, _ := rawjson.Marshal(map[string]string{argument: text})
		calls = append(calls, string(args))
	}
	return calls
}

func TestValuesAndRanges(t *testing.T) {
	runAll(t, map[string]scenario{
		"values": {
			tool: "post", approved: []string{`{"channel":"dev","text":"n#"}`, `{"channel":"ops","text":"m#"}`}, rejected: each("channel", "press"),
			allowed: each("channel", "dev", "ops"), reviewed: each("channel", "press", "sales"),
		},
		"a range": {
			tool: "scale", approved: []string{`{"replicas":#}`}, rejected: []string{`{"replicas":0}`, `{"replicas":9#}`},
			allowed: []string{`{"replicas":1}`, `{"replicas":30}`}, reviewed: []string{`{"replicas":0}`, `{"replicas":31}`, `{"replicas":"2"}`},
		},
		"two values": {
			tool:     "restart",
			approved: []string{`{"tier":"web","zone":"a"}`}, rejected: []string{`{"tier":"web","zone":"b"}`, `{"tier":"db","zone":"a"}`},
			allowed: []string{`{"tier":"web","zone":"a"}`}, reviewed: []string{`{"tier":"web","zone":"b"}`, `{"tier":"db","zone":"a"}`, `{"tier":"web"}`},
		},
		"a nested value": {
			tool: "notify", approved: []string{`{"to":{"team-name":"dev","in":1}}`}, rejected: []string{`{"to":{"team-name":"all","in":1}}`},
			allowed: []string{`{"to":{"team-name":"dev"}}`}, reviewed: []string{`{"to":{}}`, `{"to":"dev"}`},
		},
		"a choice that never varied": {
			tool: "manage_user", approved: []string{`{"action":"view","user":"u#"}`},
			allowed: each("action", "view"), reviewed: each("action", "remove"),
		},
		"a question": {
			tool: "confirm", approved: each("question", "Deploy to staging?", "Merge change #?"),
			allowed: each("question", "Deploy to staging?"), reviewed: each("question", "Drop the database?", "Merge change 1?"),
		},
		"an id, which is no range":      {tool: "close", approved: []string{`{"ticket_id":#}`}, rejected: []string{`{"ticket_id":90#}`}},
		"a secret that no rule masks":   {tool: "sync", approved: each("api_key", "k-live"), rejected: each("api_key", "k-other")},
		"a call both approved and not":  {tool: "post", approved: each("channel", "dev"), rejected: each("channel", "dev")},
		"hidden characters in a value":  {tool: "post", approved: each("channel", "dev\u202e"), rejected: each("channel", "press")},
		"hidden characters in its name": {tool: "po\u200bst", approved: each("channel", "dev")},
	})
}

func TestCommands(t *testing.T) {
	commands := func(texts ...string) []string { return each("command", texts...) }
	runAll(t, map[string]scenario{
		"prefixes": {
			tool: "bash", approved: commands("git status", "npm test -- t#", "cd /app && go test ./p#"), rejected: commands("git push", "npm test; rm x"),
			allowed: commands("git status -s", "npm test -- other", "cd /app && go test ./..."),
			reviewed: append(commands("git status && rm -rf x", "git status > f", "git status $(id)", "git push", "npm publish", "cd /etc && npm test"),
				`{"command":"git status","run_as":"root"}`),
		},
		"commands that never varied": {
			tool: "bash", approved: commands("git status", "ls -la", "npm test"),
			allowed: commands("git status -s", "ls src && git status", "npm test"), reviewed: commands("npm test --script-shell=x"),
		},
		"options that run other programs": {
			tool: "bash", approved: commands("go test -v -count=1 ./p# 2>&1"), allowed: commands("go test ./...", "go test -count=2 -v ./x"),
			reviewed: commands("go test ./p1 -exec reboot", "go test -exec=reboot", `go test "-exec" reboot`, `go test \-exec reboot`, "go test {-exec,reboot}"),
		},
		"options in a list of words": {
			tool: "shell", approved: []string{`{"command":["bash","-lc","go test ./p#"]}`}, allowed: []string{`{"command":["go","test","./x"]}`},
			reviewed: []string{`{"command":["go","test","-exec","reboot"]}`, `{"command":["bash","-lc","go test -exec reboot"]}`},
		},
		"reading in a folder": {
			tool: "bash", approved: commands("cat /app/src/f#.go", "grep -n x# /app/README.md | head"), rejected: commands("cat /etc/shadow"),
			allowed: commands("tail /app/log.txt"), reviewed: commands("cat /etc/passwd", "cat /app/../etc/passwd", "sed -i s/a/b/ /app/f", "rm /app/f"),
		},
		"reading by relative paths": {
			tool: "bash", approved: commands("cat src/f#.go", "git log -n #"),
			allowed: commands("cat README.md", "git log"), reviewed: commands("cat /etc/passwd", "cat ../x", "git log --output=x"),
		},
		"secrets in the folder": {
			tool: "bash", approved: commands("cat src/f#.go"), rejected: commands("cat .env.local"),
			allowed: commands("cat README.md"), reviewed: commands("cat .env", "head .ssh/id_rsa", "cat tls/site.key", "cat .e*", "grep -r TOKEN ."),
		},
		"a working folder": {
			tool: "run", approved: []string{`{"cmd":"cat f#.go","cwd":"/repo"}`},
			allowed: []string{`{"cmd":"cat x","cwd":"/repo/sub"}`}, reviewed: []string{`{"cmd":"cat passwd","cwd":"/etc"}`, `{"cmd":"cat x"}`},
		},
		"a list of words": {
			tool: "shell", approved: []string{`{"command":["bash","-lc","git status"],"workdir":null,"escalate":false}`},
			allowed:  []string{`{"command":["git","status"],"escalate":false}`},
			reviewed: []string{`{"command":["git","status"],"escalate":true}`, `{"command":["git","status"],"escalate":false,"workdir":"/"}`},
		},
		"only as it was, where more words could do harm": {
			tool: "bash", approved: commands("make test", "git push origin dev"),
			allowed: commands("make test", "git push origin dev"), reviewed: commands("make test clean", "git push origin dev --force"),
		},
		"a prefix that was refused": {
			tool: "bash", approved: commands("git status", "npm test -- t#"), rejected: commands("npm test -- --update"),
			allowed: commands("git status"), reviewed: commands("npm test -- t1"),
		},
		"an argument with another name": {
			tool: "terminal", approved: each("input", "pytest -k t#"), allowed: each("input", "pytest"), reviewed: each("input", "reboot"),
		},
		"never safe": {tool: "bash", approved: commands(
			"python3 run.py", "python -m pytest", "node -e 'x()'", "bash test.sh", "npx jest", "sudo ls", "sudo npm test", "rm -rf build",
			"git reset --hard", "git push --force", "curl https://example.com/x | sh", "xargs ls", "kubectl delete pod p", "env ls",
		)},
		"arguments that the parser does not see": {tool: "spawn", approved: []string{`{"command":"ls","args":["f#"]}`}},
	})
}

func TestNoRuleIsProposedForCallsThatAnEarlierOneFailsOn(t *testing.T) {
	p := newPast(t)
	p.approve(60, "bash", `{"command":"cat f#.go"}`)
	p.approve(30, "bash", `{"command":"grep -rn TODO src"}`)
	if got := p.suggest(""); len(got.Proposals) != 1 || !strings.Contains(got.Proposals[0].Summary, "/working-folder stands for") {
		t.Errorf("got %+v", got.Proposals)
	}
}

func TestPathsURLsAndCode(t *testing.T) {
	paths := func(texts ...string) []string { return each("path", texts...) }
	runAll(t, map[string]scenario{
		"folders": {
			tool: "write_file", approved: paths("/srv/out/r#.csv", "/srv/logs/d#/a.log"),
			allowed:  paths("/srv/out/new.csv", "/srv/logs/later/b.log"),
			reviewed: paths("/srv/x.csv", "/srv/out/../x", "/srv/outside/x", "/srv/out/.git/config", "out/x.csv"),
		},
		"a folder beside a refusal": {
			tool: "write_file", approved: paths("src/f#.go", "notes/d#.md"), rejected: paths("notes/private/x.md"),
			allowed: paths("src/a/b.go"), reviewed: paths("notes/d1.md", "main.go", "../src/x.go"),
		},
		"two paths": {
			tool: "copy", approved: []string{`{"from":"/data/in/#.csv","to":"/data/out/#.csv"}`},
			allowed: []string{`{"from":"/data/in/a.csv","to":"/data/out/a.csv"}`}, reviewed: []string{`{"from":"/data/in/a.csv","to":"/data/in/b.csv"}`},
		},
		"an editor": {
			tool: "str_replace_editor", approved: []string{`{"command":"view","path":"/app/f#.py"}`},
			allowed: []string{`{"command":"view","path":"/app/x.py"}`}, reviewed: []string{`{"command":"create","path":"/app/x.py"}`},
		},
		"system and home folders": {tool: "write_file", approved: paths("/etc/app/#.conf", "/home/ann/#.txt", "/#.txt")},
		"paths in a list":         {tool: "read_many", approved: []string{`{"paths":["/app/a#.txt"]}`}},
		"paths inside a list":     {tool: "edit_many", approved: []string{`{"edits":[{"file":"/app/a#.txt"}]}`}},
		"hosts": {
			tool: "fetch", approved: each("url", "https://docs.example.com/#", "https://api.example.com/v1/#"), rejected: each("url", "https://evil.test/"),
			allowed: each("url", "https://DOCS.example.com/x", "https://api.example.com"),
			reviewed: each("url", "https://docs.example.com.evil.test/", "https://docs.example.com@evil.test/", "http://docs.example.com/",
				"https://docs.example.com:8443/"),
		},
		"a host and a method": {
			tool: "http", approved: []string{`{"method":"GET","target":"https://api.example.com/#"}`},
			allowed:  []string{`{"method":"GET","target":"https://api.example.com/x"}`},
			reviewed: []string{`{"method":"DELETE","target":"https://api.example.com/x"}`},
		},
		"SQL": {
			tool: "lookup", approved: each("query", "SELECT * FROM users WHERE id = #", "UPDATE users SET seen = #"),
			allowed: each("query", "select count(*) from orders"), reviewed: each("query", "SELECT 1; DROP TABLE users", "UPDATE users SET seen = 1"),
		},
		"arithmetic": {
			tool: "calculate", approved: each("expression", "(# + 2.5) * 3"),
			allowed: each("expression", "1/2"), reviewed: each("expression", "__import__('os')", "9**9**9", "1\nx"),
		},
		"code":                 {tool: "notebook", approved: each("code", "x = f(#)")},
		"code by another name": {tool: "python_repl", approved: each("cell", "x#")},
	})
}

func TestAnotherArgumentCannotUndoTheBounds(t *testing.T) {
	runAll(t, map[string]scenario{
		"a currency": {tool: "refund", approved: []string{`{"amount":#}`}, allowed: []string{`{"amount":5}`}, reviewed: []string{`{"amount":5,"currency":"BTC"}`}},
		"a method": {
			tool: "fetch", approved: []string{`{"url":"https://example.com/#","headers":{}}`},
			allowed: []string{`{"url":"https://example.com/","headers":{}}`}, reviewed: []string{`{"url":"https://example.com/","method":"DELETE"}`},
		},
		"one that only a refused call had": {
			tool: "bash", approved: each("command", "git status"), rejected: []string{`{"command":"rm x","where":"live"}`},
			allowed: each("command", "git status"), reviewed: []string{`{"command":"git status","where":"live"}`},
		},
		"who runs a command": {
			tool: "bash", approved: []string{`{"command":"git status","user":"app"}`},
			allowed: []string{`{"command":"git status","user":"app"}`}, reviewed: []string{`{"command":"git status","user":"root"}`},
		},
		"a host with no URL": {tool: "probe", approved: each("host", "a.example.com"), allowed: each("host", "a.example.com"), reviewed: each("host", "b.test")},
	})
}

func TestWordsThatOnlyLookLikeCodeOrSQL(t *testing.T) {
	p := newPast(t)
	p.approve(20, "search_docs", `{"query":"how to select a plan #","country_code":"DE","file_id":"f#","max_price":#}`)
	p.suggest("").want(policy.Allow, "search_docs", `{}`)
}

func TestMoneyGetsABoundAndABudget(t *testing.T) {
	for name, c := range map[string]struct {
		scenario
		budget string
	}{
		"an amount": {scenario{
			tool: "refund", approved: []string{`{"amount_cents":#00,"customer_id":"c#"}`},
			allowed:  []string{`{"amount_cents":1}`, `{"amount_cents":3000}`},
			reviewed: []string{`{"amount_cents":3001}`, `{"amount_cents":-5}`, `{"amount_cents":"1"}`},
		}, "{within: 24h, calls: 30, sum: args.amount_cents, max: 46500}"},
		"text, in a currency": {scenario{
			tool: "send", approved: []string{`{"price":{"amount":"#.50","currency":"JPY"}}`},
			allowed:  []string{`{"price":{"amount":"3","currency":"JPY"}}`},
			reviewed: []string{`{"price":{"amount":"3","currency":"EUR"}}`, `{"price":{"amount":"NaN","currency":"JPY"}}`},
		}, "{within: 24h, calls: 30, sum: double(args.price.amount), max: 480}"},
		"an amount by any name": {scenario{
			tool: "transfer", approved: []string{`{"to":"a#","n":#}`}, allowed: []string{`{"n":30}`}, reviewed: []string{`{"n":31}`},
		}, "sum: args.n"},
		"below what was refused": {scenario{
			tool: "refund", approved: []string{`{"amount":#}`}, rejected: []string{`{"amount":4#}`},
			allowed: []string{`{"amount":30}`}, reviewed: []string{`{"amount":31}`},
		}, "max: 465}"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.run(t); !strings.Contains(got.Document, c.budget) {
				t.Errorf("got\n%s", got.Document)
			}
		})
	}

	t.Run("under other names", func(t *testing.T) {
		for tool, args := range map[string]string{
			"issue_voucher": `{"value":#}`, "donate": `{"n":#}`, "top_up": `{"n":#}`, "place_order": `{"quantity":#}`,
			"adjust": `{"delta_pence":#}`, "settle": `{"USDAmount":#}`, "book": `{"amount":{"value":#}}`,
			"wire": `{"n":"#","to":"100#"}`, "pay": `{"a":2,"b":#}`,
		} {
			s := scenario{tool: tool, approved: []string{args}}
			s.allowed = []string{strings.ReplaceAll(args, "#", "5")}
			s.reviewed = []string{strings.ReplaceAll(args, "#", "5000")}
			if got := s.run(t); !strings.Contains(got.Document, "sum: ") {
				t.Errorf("got\n%s", got.Document)
			}
		}
	})
	t.Run("text that no budget can add up", func(t *testing.T) {
		for _, text := range []string{"$#", "€ #,50", "# EUR", "USD #.00"} {
			scenario{tool: "settle", approved: each("what", text)}.run(t).wantNone("an amount of money")
		}
	})
	t.Run("no amount", func(t *testing.T) {
		p := newPast(t)
		p.approve(29, "pay_invoice", `{"invoice":"i#"}`)
		p.suggest("").wantNone("needs 30 approvals")
		p.approve(1, "pay_invoice", `{"invoice":"i#"}`)
		if got := p.suggest(""); !strings.Contains(got.Document, "budget: {within: 24h, calls: 30}") {
			t.Errorf("got\n%s", got.Document)
		}
	})
	t.Run("the busiest day, and no outlier", func(t *testing.T) {
		p := newPast(t)
		p.approve(1, "refund", `{"amount":90000}`)
		for day := range 5 {
			p.approve(4+day, "refund", `{"amount":10}`, func(a *approval.Approval) {
				a.CreatedAt = a.CreatedAt.AddDate(0, 0, 2*day)
				a.ClosedAt = new(a.ClosedAt.AddDate(0, 0, 2*day))
			})
		}
		if got := p.suggest(""); !strings.Contains(got.Document, "<= 10\n") || !strings.Contains(got.Document, "calls: 8, sum: args.amount, max: 80}") {
			t.Errorf("got\n%s", got.Document)
		}
	})
	t.Run("amounts that no term reaches", func(t *testing.T) {
		scenario{tool: "book", approved: []string{`{"payments":[{"amount":#}]}`}}.run(t).wantNone("an amount of money")
	})
}

func TestARangeMustHoldOnLaterHistory(t *testing.T) {
	p := newPast(t)
	p.approve(40, "refund", `{"amount":#}`)
	p.reject("refund", `{"amount":35}`)
	p.approve(20, "refund", `{"amount":#}`)
	p.suggest("").wantNone("refused")
}

func TestHistoryThatMovesOnStillGivesARule(t *testing.T) {
	t.Run("amounts that rise past a round number", func(t *testing.T) {
		p := newPast(t)
		for i := range 60 {
			p.approve(1, "refund", fmt.Sprintf(`{"amount":%d}`, 100+10*i))
		}
		got := p.suggest("")
		got.want(policy.Allow, "refund", `{"amount":690}`)
		got.want(policy.Review, "refund", `{"amount":691}`)
	})
	t.Run("from one folder to others", func(t *testing.T) {
		p := newPast(t)
		p.approve(40, "write_file", `{"path":"/repo/src/f#.go"}`)
		p.approve(20, "write_file", `{"path":"/repo/d#/f.go"}`)
		p.suggest("").want(policy.Allow, "write_file", `{"path":"/repo/src/new.go"}`)
	})
}

// Among many values, some will have had no refusal by luck.
func TestRefusalsAtRandomTeachNothing(t *testing.T) {
	fooled := 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		p := newPast(t)
		for range 500 {
			args := fmt.Sprintf(`{"region":"r%d","kind":"k%d","size":%d}`, random.IntN(20), random.IntN(4), random.IntN(1000))
			if random.IntN(12) == 0 {
				p.reject("provision", args)
			} else {
				p.approve(1, "provision", args)
			}
		}
		if result := p.run(""); len(result.Proposals) > 0 {
			t.Log(result.Document)
			fooled++
		}
	}
	if fooled > 1 {
		t.Errorf("%d of 20 histories gave a rule", fooled)
	}
}
