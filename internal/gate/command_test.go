//go:build unix

package gate_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/gate"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(o.t.Context(), os.Args[0], append([]string{"gate"}, args...)...)
	command.Stderr = &o.log
	command.Env = []string{
		"APPROVALD_URL=" + o.url, "APPROVALD_KEY=" + o.key, "DATABASE_URL=postgres://service", "PGPASSWORD=hush",
		"PATH=" + os.Getenv("PATH"), "SHOP_TOKEN=for-the-shop", "GORACE=atexit_sleep_ms=0",
	}
	return command
}

func awaitExit(t *testing.T, pid string) {
	servertest.Eventually(t, "the process to end", func() bool {
		// An orphan stays a zombie where nothing collects it.
		state, _ := os.ReadFile("/proc/" + pid + "/stat")
		return syscall.Kill(must(strconv.Atoi(pid))(t), 0) != nil || strings.Contains(string(state), ") Z ")
	})
}

func TestOneCommandNeedsNoFileAndGetsASmallEnvironment(t *testing.T) {
	o := parallelOffice(t)
	command := o.command("--ungated", "whoami", "--env", "SHOP_TOKEN,GORACE", "--", os.Args[0], "shop", o.shop.journal)
	// The client would fail on a line of stdout that is not MCP.
	c := o.connect(&mcp.CommandTransport{Command: command, TerminateDuration: servertest.Patience}, current)
	pid, environment, _ := strings.Cut(c.call("whoami", `{}`).ran("").text, " ")
	holds(t, environment, "PATH=", "SHOP_TOKEN=for-the-shop")
	lacks(t, environment, "APPROVALD", o.key, "postgres", "hush")
	finish, _ := c.begin("refund", awkward)
	o.decide(approve)
	finish().ran("balance-77")

	same(t, "the exit", c.Close(), nil)
	awaitExit(t, pid)
	holds(t, o.log.String(), "the shop is open")
}

func TestItListensOnLoopbackAndTakesAllThatItStartedWithIt(t *testing.T) {
	o := parallelOffice(t)
	pidFile := filepath.Join(t.TempDir(), "pid")
	command := o.command("--listen", "0", "--env", "GORACE", "--",
		"sh", "-c", `sleep 60 >/dev/null 2>&1 & echo $! >"$2"; exec "$0" shop "$1"`, os.Args[0], o.shop.journal, pidFile)
	same(t, "the start", command.Start(), nil)
	o.log.await(t, "listening on http://127.0.0.1:")
	c := o.dial(entrance{"mcp", current}, regexp.MustCompile(`http://[\d.:]+`).FindString(o.log.String()), o.key)
	same(t, "listed", c.lists("refund"), true)
	same(t, "the signal", command.Process.Signal(syscall.SIGTERM), nil)
	same(t, "the exit", command.Wait(), nil)
	awaitExit(t, strings.TrimSpace(string(must(os.ReadFile(pidFile))(t))))
}

func TestAnOldServerThatDiesOfTheCurrentHandshakeIsStillFronted(t *testing.T) {
	o := parallelOffice(t)
	const touchy = `read -r first; case "$first" in *server/discover*) exit 1;; esac; { echo "$first"; cat; } | "$0" shop "$1"`
	same(t, "listed", o.behindScript(touchy).lists("refund"), true)
}

// behindScript fronts a shell script, which gets the shop's program as $0 and its journal as $1.
func (o *office) behindScript(script string) *client {
	command := o.command("--ungated", "look", "--env", "GORACE", "--", "sh", "-c", script, os.Args[0], o.shop.journal)
	return o.connect(&mcp.CommandTransport{Command: command}, current)
}

func TestWhatAServerPrintsBesidesMessagesGoesToTheLog(t *testing.T) {
	o := parallelOffice(t)
	o.behindScript(`printf '\357\273\277Invoice server 1.4 is ready\r\n\n[INFO] up\n{"level":"info"}\n{"id":1,"result":"ok"}\n[1]\n\377\n'; exec "$0" shop "$1"`).
		call("look", `{}`).ran("balance-77")
	holds(t, o.log.String(), "Invoice server 1.4 is ready", "[INFO] up", `{"level":"info"}`, `"result":"ok"`)
}

func TestAServerThatIgnoresWhatComesBeforeItsHandshakeIsFronted(t *testing.T) {
	for name, ignored := range map[string]string{"discovery": "*server/discover*", "pings too": `*server/discover*|*\"ping\"*`} {
		t.Run(name, func(t *testing.T) {
			script := `while read -r line; do case "$line" in ` + ignored + `) ;; *) printf '%s\n' "$line";; esac; done | "$0" shop "$1"`
			parallelOffice(t).behindScript(script).call("look", `{}`).ran("balance-77")
		})
	}
}

func TestAChildIsStartedOnceForAClientOverStdio(t *testing.T) {
	for _, revision := range []string{current, old} {
		o := newOffice(t)
		c := o.connect(&mcp.CommandTransport{Command: o.command("--config", o.file(o.fronting("child", "look: {gate: false}")))}, revision)
		c.call("look", `{}`).ran("balance-77")
		same(t, "the revision", c.InitializeResult().ProtocolVersion, revision)
		same(t, "the server", c.InitializeResult().ServerInfo.Name, "shop")
		same(t, "the exit", c.Close(), nil)
		same(t, "starts", strings.Count(o.log.String(), "the shop is open"), 1)
	}
}

func TestOverStdioAWrongConfigurationEndsTheGateWhateverItsClientDoes(t *testing.T) {
	for name, sent := range map[string]string{"it is silent": "", "it shakes hands": initialize + "\n", "it leaves": "end"} {
		t.Run(name, func(t *testing.T) {
			o := parallelOffice(t)
			command := o.command("--config", o.file(o.fronting("child", "lok: {gate: false}")))
			if sent != "end" {
				must(io.WriteString(must(command.StdinPipe())(t), sent))(t)
			}
			same(t, "the exit", fmt.Sprint(command.Run()), "exit status 1")
			holds(t, o.log.String(), `did you mean "look"?`)
		})
	}
}

func TestACrashBetweenTheClaimAndTheOutcomeIsUnknownAndNeverRetried(t *testing.T) {
	o := parallelOffice(t).impatient()
	command := o.command("--config", o.file(o.fronting("current", "")))
	o.connect(&mcp.CommandTransport{Command: command}, current).begin("slow", `{}`)
	id := o.decide(approve)
	o.shop.await(t, "slow")
	same(t, "the kill", command.Process.Kill(), nil)

	if o.open("").call("slow", `{}`).pending() == id {
		t.Fatal("the retry picked up a spent approval")
	}
	same(t, "what the reviewer is told", o.pending().Earlier[0].Outcome, "unknown")
	same(t, "the execution", o.get(id).Execution, "unknown")
	same(t, "runs", strings.Count(o.shop.calls(), "slow"), 1)
}

func TestAClientThatQuitsInARunDoesNotLoseItsOutcome(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	command := o.command("--config", o.file(o.fronting("current", "")))
	in, out := must(command.StdinPipe())(t), must(command.StdoutPipe())(t)
	same(t, "the start", command.Start(), nil)
	o.connect(&mcp.IOTransport{Reader: out, Writer: in}, old).begin("slow", `{}`)
	o.shop.await(t, "slow")
	_, _ = in.Close(), out.Close()
	close(o.shop.proceed)
	_ = command.Wait() // Whether it saw the end of its input or a broken pipe first is a race.
	same(t, "the outcome", o.outcome(o.approvals()[0].ID), "succeeded")
}

func TestCheckOnlyChecks(t *testing.T) {
	o := parallelOffice(t)
	good := o.file(o.fronting("current", "look: {gate: false}, refund: {edit: true, review_result: true}") + "listen: 0")
	holds(t, string(must(o.command("--config", good, "--check").Output())(t)),
		"shop: look is not gated\n", "shop: slow is gated\n", "shop: refund is gated, with edits, and its result is reviewed\n")
	for complaint, args := range map[string][]string{
		`did you mean "look"?`:   {"--check", "--config", o.file(o.fronting("current", "lok: {gate: false}"))},
		"give either --config":   {"--config", good, "--", "true"},
		"--timeout must be":      {"--config", good, "--timeout", "soon"},
		"APPROVALD_KEY is never": {"--env", "APPROVALD_KEY", "--", "true"},
	} {
		printed, err := o.command(args...).Output()
		same(t, complaint, fmt.Sprint(string(printed), err), "exit status 1")
		holds(t, o.log.String(), complaint)
	}
}

func TestOverHTTPEachSessionHasItsOwnChildUnlessThatIsShared(t *testing.T) {
	for setting, want := range map[string]int{"false": 3, "true": 1} {
		t.Run("shared: "+setting, func(t *testing.T) {
			o := parallelOffice(t)
			address, _ := o.serve(fmt.Sprintf("upstreams: {shop: {%s, shared: %s, tools: {whoami: {gate: false}}}}", o.shop.at("child"), setting))
			pids := map[string]*client{}
			for _, key := range []string{o.key, o.key, o.as(auth.Agent, "other").Key} {
				c := o.dial(entrance{"mcp", old}, address, key)
				pids[strings.Fields(c.call("whoami", `{}`).ran("").text)[0]] = c
			}
			same(t, "children", len(pids), want)
			for pid, c := range pids {
				if same(t, "leaving", c.Close(), nil); want > 1 {
					awaitExit(t, pid)
				}
			}
		})
	}
}

func TestAScriptThatPipesItsRequestsGetsItsAnswers(t *testing.T) {
	o := parallelOffice(t)
	command := o.command("--config", o.file(o.fronting("child", "look: {gate: false}")))
	command.Stdin = strings.NewReader(initialize + "\r\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + callLook)
	holds(t, string(must(command.Output())(t)), "Be kind.", balance)
}

func TestAChildsDeathIsNoticedThoughItsOwnChildHoldsItsOutput(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.behindScript(`sleep 600 2>/dev/null & exec "$0" shop "$1"`)
	c.call("die", `{}`).stopped("OUTCOME_UNKNOWN", "")
	o.log.await(t, "exit status 3")
	c.call("look", `{}`).ran("balance-77")
}

func TestSloppyAnswersAreUnderstoodOrFailTheirCall(t *testing.T) {
	o := parallelOffice(t)
	c := o.behindScript(`"$0" shop "$1" | while read -r line; do
		printf '%s\n' "$line" | sed -e 's/"id":\([0-9]*\)/"id":"\1"/' -e 's/"f":1.0/"f":NaN/'; done`)
	same(t, "listed", c.lists("look"), true)
	holds(t, fmt.Sprint(c.call("look", `{}`).err), `the upstream "sh"`, "not JSON-RPC")
	lacks(t, o.log.String(), "balance-77")
}

func TestARunThatItsChildNeverReadsDoesNotKeepTheGateFromStopping(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.enter(entrances[0], o.fronting("child", "whoami: {gate: false}"))
	pid := strings.Fields(c.call("whoami", `{}`).ran("").text)[0]
	o.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/claim") {
			_ = syscall.Kill(must(strconv.Atoi(pid))(t), syscall.SIGSTOP)
		}
	}))
	c.begin("refund", `{"note":"`+strings.Repeat("x", 300_000)+`"}`)
	servertest.Eventually(t, "the claim", func() bool {
		return slices.ContainsFunc(o.approvals(), func(a *approvald.Approval) bool { return a.ClaimedAt != nil })
	})
	gate.Kill(o.started)
	awaitExit(t, pid)
}

func TestAHangUpStopsTheGateAndItsChildren(t *testing.T) {
	o := parallelOffice(t)
	command := o.command("--ungated", "whoami", "--env", "GORACE", "--", os.Args[0], "shop", o.shop.journal)
	in, out := must(command.StdinPipe())(t), must(command.StdoutPipe())(t)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // Under nohup the gate would inherit that it is ignored.
	same(t, "the start", command.Start(), nil)
	pid := strings.Fields(o.connect(&mcp.IOTransport{Reader: out, Writer: in}, old).call("whoami", `{}`).ran("").text)[0]
	same(t, "the signal", command.Process.Signal(syscall.SIGHUP), nil)
	same(t, "the exit", command.Wait(), nil)
	awaitExit(t, pid)
}
