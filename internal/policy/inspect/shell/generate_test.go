//go:build e2e && unix

package shell

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator makes scripts from templates. In them, CMD is a simple command, ANY is any script, TEXT is
// a script quoted as one word, and NAME is the name of a stub.
type generator struct {
	*rand.Rand
	steps int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) fill(template string, depth int, script func(int) string) string {
	var out strings.Builder
	for template != "" {
		size := 3
		switch {
		case strings.HasPrefix(template, "CMD"):
			out.WriteString(g.command(depth - 1))
		case strings.HasPrefix(template, "ANY"):
			out.WriteString(script(depth - 1))
		case strings.HasPrefix(template, "TEXT"):
			out.WriteString(g.quote(script(depth - 1)))
			size = 4
		case strings.HasPrefix(template, "NAME"):
			out.WriteString(g.pick("look", "zap"))
			size = 4
		default:
			out.WriteByte(template[0])
			size = 1
		}
		template = template[size:]
	}
	return out.String()
}

func (g *generator) quote(text string) string {
	if g.IntN(2) == 0 {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

// disguise writes a word in one of the ways that a shell sees through.
func (g *generator) disguise(word string) string {
	head, tail := word[:1], word[1:]
	if g.IntN(3) > 0 {
		return word
	}
	if g.IntN(5) == 0 {
		return g.pick("$(echo "+word+")", "${u:-"+word+"}", head+"${u}"+tail, "?"+tail, "["+head+"]"+tail, "{,}"+word, "$u "+word)
	}
	return g.pick(`"`+word+`"`, `\`+word, head+`''`+tail, head+"\\\n"+tail, "{"+head+".."+head+"}"+tail,
		fmt.Sprintf(`$'\x%x'%s`, head, tail), fmt.Sprintf(`$'\%o%s'`, head[0], tail))
}

func (g *generator) command(depth int) string {
	if depth > 0 && g.IntN(2) == 0 {
		return g.fill(g.pick(
			"env CMD", "env -u x y=1 CMD", "env -S 'NAME x'", "env -uzap -- CMD", "timeout 9 CMD", "timeout -k 9 --signal TERM 9 CMD", "nice CMD",
			"nice -n 1 CMD", "nice -1 CMD", "nice --adj 1 CMD", "nohup CMD", "sudo CMD", "sudo -u look -E CMD", "command CMD", "command -v CMD", "exec CMD",
			"xargs CMD", "xargs -n 1 -E look CMD", "xargs -e CMD", "xargs -I look CMD", "find zap -exec CMD {} +", `find zap -exec CMD \;`,
			`find zap -exec look \; -exec CMD \;`, `find zap -name -exec -o -exec CMD \;`, `find zap -exec {} \;`,
			"sh -c TEXT", "bash -c TEXT", "bash -ec -- TEXT", "bash -o pipefail -c TEXT", `sh -c '"$@"' x CMD`, "eval TEXT", "builtin eval TEXT",
		), depth, g.script)
	}
	switch g.IntN(8) {
	case 0, 1:
		return g.pick("", "", "", "../bin/") + g.disguise("zap") + g.pick("", " x")
	case 2, 3:
		return g.disguise("git") + g.pick(" ", " ", " ", " -C status ", " -c a=b ", " --no-pager ") + g.disguise(g.pick("status", "status", "push"))
	}
	return g.disguise("look") + g.pick("", " zap", " *", ` "$u"`, " '; zap'", " '$(zap)'", " {a,b}", " ~")
}

func (g *generator) script(depth int) string {
	if depth <= 0 || g.IntN(4) == 0 {
		return g.command(depth)
	}
	if g.IntN(5) == 0 {
		return g.fill(g.pick(
			`x='a[$(NAME)]'; look $((x))`, `x='a[$(NAME)]'; look ${!x}`, `x='a[$(NAME)]'; [[ $x -eq 1 ]]`, `look 'a[$(NAME)]'; test -v "$_"`,
			`test -v 'a[$(NAME)]'`, `printf -v 'a[$(NAME)]' x`, `read 'a[$(NAME)]' <zap`, `declare -a x='($(NAME))'`, `x='$(NAME)'; look ${x@P}`,
			`declare -i x; x='a[$(NAME)]'`, `a=(1); unset 'a[$(NAME)]'`, `PS4='$(NAME)'; set -x; look`, `look >&'$(NAME)x'`, `x=NAME; $x`,
			`hash -p ../bin/zap look; look`, "shopt -s expand_aliases\nalias look=zap\nlook", `echo TEXT | sh`, `echo TEXT >s; sh s`, `echo NAME | xargs env`,
			`[[ a =~ (<(NAME)) ]]`, `declare a[1|NAME|1]=x`, `x='a[$(NAME)]'; look ${!x[@]:-y}`,
			`echo push | xargs git`, `set -k; git a=b push`, `mapfile -C NAME -c 1 <zap`, `compgen -W '$(NAME)'`, `look "${u:-'$(NAME)'}"`,
		), depth, g.script)
	}
	return g.fill(g.pick(
		"ANY; ANY", "ANY && ANY", "ANY || ANY", "ANY | ANY", "ANY\nANY", "CMD & ANY", "( ANY )", "{ ANY; }", "! CMD", "time CMD", "x=1 CMD",
		"if ANY; then ANY; else ANY; fi", "for x in 1; do ANY; done", "case x in x) ANY;; esac", "f() { CMD; }; f", "trap TEXT EXIT",
		"look $( ANY )", `look "$( ANY )"`, "look `CMD`", "look <( ANY )", "look ${u:-$( ANY )}", "x=$( ANY )", "look TEXT", "{ look # CMD\n}",
		"CMD >out", "CMD 2>>out", "CMD <>out", "CMD >&out", "{ ANY; } >out", "CMD 2>&1", "CMD >/dev/null", "CMD <zap",
		"{ look <<E\n$(CMD)\nE\n}", "{ look <<'E'\n$(CMD)\nE\n}", "{ sh <<'F'\nCMD\nF\n}", "bash <<<TEXT",
	), depth, g.script)
}

// mangled makes a script of tricky syntax and then damages it, to find where the parser and a shell part ways.
// It has no slash, dot, digit escape or loop, so that no damage can lead out of the sandbox or run for ever.
func (g *generator) mangled() string {
	var script func(int) string
	script = func(depth int) string {
		if depth <= 0 {
			return g.pick("zap", "zap x")
		}
		return g.fill(g.pick(
			"look; ANY", "look && ANY", "look # ANY", "look\nANY", "look 'ANY'", `look "ANY"`, "look $'ANY'", "look TEXT", "look '; ANY; '", `look "; ANY; "`,
			`look \; ANY`, "look '$(ANY)'", `look "\$(ANY)"`, "look '`ANY`'", "look $(look ANY)", "look `look ANY`", "look ${u:-ANY}", `look "${u:-ANY}"`,
			"look ${u#ANY}", `look ${u:-"; ANY; "}`, "look <<E\nANY\nE\n", "look <<'E'\n$(ANY)\nE\n", "look <<-E\n\tANY\n\tE\n", "look <<E\nEE\nANY\nE\n",
			"look $(look <<'E'\nANY\nE\n)", "look <<<x ANY", "look \\\nANY", "look {x,ANY}", "x=(look ANY)", "x=y look ANY", "[[ x == ANY ]]", "[[ x =~ (zap) ]]",
			"look $((zap))", "case zap in zap) look ANY;; esac", "(look ANY)", "{ look ANY; }", "look 2>&1 ANY", "export x ANY", "eval look TEXT",
		), depth, script)
	}
	text := script(1 + g.IntN(2))
	for range 1 + g.IntN(3) {
		at := g.IntN(len(text) + 1)
		if g.IntN(4) == 0 && at < len(text) {
			text = text[:at] + text[at+1:]
			continue
		}
		text = text[:at] + g.pick(`\`, "\\\n", "\\\n", "\n", "'", `"`, "`", "$", "#", ";", "&", "|", "(", ")", "{", "}", "[", "]", "<", ">", " ", "\t",
			"!", "=", "-", "\u00a0", "''", `""`, `\\`, "$u") + text[at:]
	}
	return text
}

// wandering makes a script that changes directory, with a number for each call of look.
func (g *generator) wandering(depth int) string {
	if depth <= 0 {
		g.steps++
		return g.pick("cd a", "cd a", "cd missing", "command cd a", "false", "exit 1", "cd a <missing", fmt.Sprint("look ", g.steps), fmt.Sprint("look ", g.steps))
	}
	return g.fill(g.pick(
		"ANY; ANY", "ANY && ANY", "ANY || ANY", "cd missing && ANY || ANY", "ANY | ANY", "( ANY )", "{ ANY; }", "{ ! { ANY; }; }", "{ ANY & }", "bash -c TEXT", "eval TEXT",
		"if ANY; then ANY; else ANY; fi", "for x in 1 2; do ANY; done", "for x in 1 2; do ANY && break; ANY; done", "case x in x) ANY;& y) ANY;; esac",
	), depth, g.wandering)
}
