package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestPrefixTestsInAnAllowRule(t *testing.T) {
	for advice, expressions := range map[string][]string{
		"shell(args.command).only([...])": {
			`args.command.startsWith("git status")`, `args["command"].trim().lowerAscii().startsWith("ls")`, `args.command.contains("status")`,
			`args.?command.orValue("").startsWith("ls")`, `args.command.indexOf("ls") == 0`, `args.command.matches("^(ls|pwd)")`,
			`matches(args.command, "^ls .*$")`, `args.command.matches(r"^git log \S+$")`, `args.command.matches("^ls|pwd$")`,
			`["ls", "pwd"].exists(p, args.command.startsWith(p))`, `args.command.split(" ")[0] in ["ls"]`, `args.command.substring(0, 2) == "ls"`,
			`!args.command.contains("rm")`, `args.command.endsWith("--dry-run")`, `args.command.join(" ").startsWith("/bin/ls")`,
			`args.command.startsWith("ls") || args.command.startsWith("pwd")`, `shell(args.command).only(["ls"]) || args.command.startsWith("pwd")`,
			`!shell(args.command).runs(["rm"]) && args.command.startsWith("git")`, `shell(args.other).only(["ls"]) && args.command.startsWith("ls")`,
			`args.command.matches("(?m)^ls$")`, `args.command.matches(r"^ls\s+\w+$")`, `args.command.matches(r"^ls [^;&|\x60\n]*$")`,
			`args.command.lastIndexOf("ls", 0) == 0`,
		},
		"shell(args.job.shellCmd).only": {`args.job.shellCmd.startsWith("x")`},
		"shell(args.input).only":        {`args.input.startsWith("git status")`, `args.input.matches(r"^\s*git\s+status")`},
		"shell(c).only":                 {`args.commands.all(c, c.startsWith("x"))`, `args.?cmd.optMap(c, c.startsWith("x")).orValue(false)`},
		"path(args.file_path).under(...)": {
			`args.file_path.startsWith("src")`, `args.file_path.matches(r"^/repo/.*\.md$")`, `args.file_path.matches("^/repo/[a-z./]+$")`,
			`path(args.file_path).folder.startsWith("/repo")`, `args.file_path.startsWith("/repo/") && !args.file_path.contains("..")`,
		},
		"path(args.to).under":         {`args.to.startsWith("/srv/out")`, `args.to.startsWith("./out")`, `["/a", "/b"].exists(f, args.to.startsWith(f))`},
		"path(args.paths[0]).under":   {`args.paths[0].startsWith("out")`},
		"path(e.file).under":          {`args.edits.all(e, e.file.startsWith("out"))`},
		`path(args["out-dir"]).under`: {`args["out-dir"].startsWith("out")`},
		"use url(args.url).host == ...": {
			`args.url.startsWith("https://example.com")`, `args.url.contains("example.com")`, `args.url.endsWith(".example.com")`,
			`url(args.url).host.startsWith("example.com")`, `url(args.url).host.endsWith("example.com")`, `url(args.url).host.contains("example")`,
			`url(args.url).host.matches("^api")`, `url(args.url).host.matches(r"example\.com$")`, `["example.com"].exists(d, url(args.url).host.endsWith(d))`,
		},
		"url(args.to).host":            {`args.to.matches("^https?://example.com")`},
		"sql(args.query).reads_only()": {`args.query.upperAscii().startsWith("SELECT")`, `args.query.matches(r"(?i)^\s*(select|show)\b")`, `!args.query.contains("DROP")`},
		"sql(args.sql).reads_only()":   {`args.sql.matches(r"^SELECT [\w ,*()]+$")`},
		"sql(args.q).reads_only()":     {`args.q.lowerAscii().startsWith("select ")`},
		"": {
			`args.order_id.startsWith("test_")`, `tool.startsWith("git ")`, `agent.startsWith("/")`, `args.file_id.startsWith("f_")`,
			`args.profile.startsWith("a")`, `args.category.startsWith("cat")`, `args.query.startsWith("weather")`, `args.message.startsWith("/help")`,
			`args.email.endsWith("@example.com")`, `args.description.contains("https://")`, `args.file.endsWith(".md")`, `args.command == "ls"`,
			`args.command.matches("^git (status|diff)$")`, `args.command.matches(r"^ls [\w./-]+$")`, `args.file.matches(r"^/out/\w+\.txt$")`,
			`shell(args.command).only(["git"]) && !args.command.contains("secret")`, `args.file.contains("/docs/") && args.n > 1 && path(args.file).under("/repo")`,
			`url(args.url).host == "example.com" && args.url.startsWith("https://")`, `url(args.url).host.endsWith(".example.com")`,
			`url(args.url).host.matches(r"\.example\.com$")`, `url(args.url).path.startsWith("/api/")`, `path(args.file).name.startsWith("test_")`,
			`url(args.url).host.matches(r"(^|\.)example\.com$")`, `url(args.url).host.matches(r".*\.example\.com$")`, `args.sql.matches(r"^SHOW\s+\w+$")`,
			`!url(args.url).host.startsWith("10.")`, `!args.other.contains("/etc")`, `[{"command": "a"}].all(args, args.command.startsWith("a"))`,
		},
	} {
		for _, when := range expressions {
			got := mustParse(t, fmt.Sprintf("rules: [{name: a, tools: t, effect: allow, when: %q}]", when)).Warnings()
			if len(got) != min(len(advice), 1) || !strings.Contains(strings.Join(got, ""), advice) {
				t.Errorf("%s gave %q, want %s", when, got, advice)
			}
		}
	}
}

func TestAPrefixTestThatOnlyRestrictsIsFine(t *testing.T) {
	for rule, warnings := range map[string]int{"effect: deny": 0, "effect: review": 0, "effect: review, expires_in: 1h, on_timeout: allow": 1} {
		if got := mustParse(t, `rules: [{name: a, when: args.command.startsWith("rm"), `+rule+`}]`).Warnings(); len(got) != warnings {
			t.Errorf("%s gave %q", rule, got)
		}
	}
}
