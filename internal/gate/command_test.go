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
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (ws *gateWorkspace) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(ws.T.Context(), os.Args[0], append([]string{"gate"}, args...)...)
	command.Stderr = &ws.log
	command.Env = []string{
		"APPROVALD_URL=" + ws.url, "APPROVALD_KEY=" + ws.key, "DATABASE_URL=postgres://service", "PGPASSWORD=hush",
		"PATH=" + os.Getenv("PATH"), "SHOP_TOKEN=for-the-shop", "GORACE=atexit_sleep_ms=0",
	}
	return command
}

func awaitExit(t *testing.T, pid string) {
	servertest.Eventually(t, "the process to end", func() bool {
		// An orphan stays a zombie where nothing collects it.
		state, _ := os.ReadFile("/proc/" + pid + "/stat")
		return syscall.Kill(expect.Must(strconv.Atoi(pid))(t), 0) != nil || strings.Contains(string(state), ") Z ")
	})
}

func TestOneCommandNeedsNoFileAndGetsASmallEnvironment(t *testing.T) {
	ws := newGateWorkspace(t)
	command := ws.command("--ungated", "whoami", "--env", "SHOP_TOKEN,GORACE", "--", os.Args[0], "shop", ws.shop.journal)
	// The client would fail on a line of stdout that is not MCP.
	c := ws.connect(&mcp.CommandTransport{Command: command, TerminateDuration: servertest.Patience}, current)
	pid, environment, _ := strings.Cut(c.call("whoami", `{}`).ran("").text, " ")
	expect.Contains(t, environment, "PATH=", "SHOP_TOKEN=for-the-shop")
	expect.NotContains(t, environment, "APPROVALD", ws.key, "postgres", "hush")
	finish, _ := c.begin("refund", awkward)
	ws.decide(approve)
	finish().ran("balance-77")

	expect.Equal(t, "the exit", c.Close(), nil)
	awaitExit(t, pid)
	expect.Contains(t, ws.log.String(), "the shop is open")
}

func TestItListensOnLoopbackAndTakesAllThatItStartedWithIt(t *testing.T) {
	ws := newGateWorkspace(t)
	pidFile := filepath.Join(t.TempDir(), "pid")
	command := ws.command("--listen", "0", "--env", "GORACE", "--",
		"sh", "-c", `sleep 60 >/dev/null 2>&1 & echo $! >"$2"; exec "$0" shop "$1"`, os.Args[0], ws.shop.journal, pidFile)
	expect.Equal(t, "the start", command.Start(), nil)
	awaitText(t, &ws.log, "listening on http://127.0.0.1:")
	c := ws.dial(entrance{"mcp", current}, regexp.MustCompile(`http://[\d.:]+`).FindString(ws.log.String()), ws.key)
	expect.Equal(t, "listed", c.lists("refund"), true)
	expect.Equal(t, "the signal", command.Process.Signal(syscall.SIGTERM), nil)
	expect.Equal(t, "the exit", command.Wait(), nil)
	awaitExit(t, strings.TrimSpace(string(expect.Must(os.ReadFile(pidFile))(t))))
}

func TestAnOldServerThatDiesOfTheCurrentHandshakeIsStillFronted(t *testing.T) {
	ws := newGateWorkspace(t)
	const touchy = `read -r first; case "$first" in *server/discover*) exit 1;; esac; { echo "$first"; cat; } | "$0" shop "$1"`
	expect.Equal(t, "listed", ws.behindScript(touchy).lists("refund"), true)
}

// behindScript fronts a shell script, which gets the shop's program as $0 and its journal as $1.
func (ws *gateWorkspace) behindScript(script string) *client {
	command := ws.command("--ungated", "look", "--env", "GORACE", "--", "sh", "-c", script, os.Args[0], ws.shop.journal)
	return ws.connect(&mcp.CommandTransport{Command: command}, current)
}

func TestWhatAServerPrintsBesidesMessagesGoesToTheLog(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.behindScript(`printf '\357\273\277Invoice server 1.4 is ready\r\n\n[INFO] up\n{"level":"info"}\n{"id":1,"result":"ok"}\n[1]\n\377\n'; exec "$0" shop "$1"`).
		call("look", `{}`).ran("balance-77")
	expect.Contains(t, ws.log.String(), "Invoice server 1.4 is ready", "[INFO] up", `{"level":"info"}`, `"result":"ok"`)
}

func TestAServerThatIgnoresWhatComesBeforeItsHandshakeIsFronted(t *testing.T) {
	for name, ignored := range map[string]string{"discovery": "*server/discover*", "pings too": `*server/discover*|*\"ping\"*`} {
		t.Run(name, func(t *testing.T) {
			script := `while read -r line; do case "$line" in ` + ignored + `) ;; *) printf '%s\n' "$line";; esac; done | "$0" shop "$1"`
			newGateWorkspace(t).behindScript(script).call("look", `{}`).ran("balance-77")
		})
	}
}

func TestAChildIsStartedOnceForAClientOverStdio(t *testing.T) {
	for _, revision := range []string{current, old} {
		ws := serialGateWorkspace(t)
		c := ws.connect(&mcp.CommandTransport{Command: ws.command("--config", ws.file(ws.fronting("child", "look: {gate: false}")))}, revision)
		c.call("look", `{}`).ran("balance-77")
		expect.Equal(t, "the revision", c.InitializeResult().ProtocolVersion, revision)
		expect.Equal(t, "the server", c.InitializeResult().ServerInfo.Name, "shop")
		expect.Equal(t, "the exit", c.Close(), nil)
		expect.Equal(t, "starts", strings.Count(ws.log.String(), "the shop is open"), 1)
	}
}

func TestOverStdioAWrongConfigurationEndsTheGateWhateverItsClientDoes(t *testing.T) {
	for name, sent := range map[string]string{"it is silent": "", "it shakes hands": initialize + "\n", "it leaves": "end"} {
		t.Run(name, func(t *testing.T) {
			ws := newGateWorkspace(t)
			command := ws.command("--config", ws.file(ws.fronting("child", "lok: {gate: false}")))
			if sent != "end" {
				expect.Must(io.WriteString(expect.Must(command.StdinPipe())(t), sent))(t)
			}
			expect.Equal(t, "the exit", fmt.Sprint(command.Run()), "exit status 1")
			expect.Contains(t, ws.log.String(), `did you mean "look"?`)
		})
	}
}

func TestACrashBetweenTheClaimAndTheOutcomeIsUnknownAndNeverRetried(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	command := ws.command("--config", ws.file(ws.fronting("current", "")))
	ws.connect(&mcp.CommandTransport{Command: command}, current).begin("slow", `{}`)
	id := ws.decide(approve)
	ws.shop.await(t, "slow")
	expect.Equal(t, "the kill", command.Process.Kill(), nil)

	if ws.open("").call("slow", `{}`).pending() == id {
		t.Fatal("the retry picked up a spent approval")
	}
	expect.Equal(t, "what the reviewer is told", ws.pending().Earlier[0].Outcome, "unknown")
	expect.Equal(t, "the execution", ws.get(id).Execution, "unknown")
	expect.Equal(t, "runs", strings.Count(ws.shop.calls(), "slow"), 1)
}

func TestAClientThatQuitsInARunDoesNotLoseItsOutcome(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	command := ws.command("--config", ws.file(ws.fronting("current", "")))
	in, out := expect.Must(command.StdinPipe())(t), expect.Must(command.StdoutPipe())(t)
	expect.Equal(t, "the start", command.Start(), nil)
	ws.connect(&mcp.IOTransport{Reader: out, Writer: in}, old).begin("slow", `{}`)
	ws.shop.await(t, "slow")
	_, _ = in.Close(), out.Close()
	close(ws.shop.proceed)
	_ = command.Wait() // Whether it saw the end of its input or a broken pipe first is a race.
	expect.Equal(t, "the outcome", ws.outcome(ws.approvals()[0].ID), "succeeded")
}

func TestCheckOnlyChecks(t *testing.T) {
	ws := newGateWorkspace(t)
	good := ws.file(ws.fronting("current", "look: {gate: false}, refund: {edit: true, review_result: true}") + "listen: 0")
	expect.Contains(t, string(expect.Must(ws.command("--config", good, "--check").Output())(t)),
		"shop: look is not gated\n", "shop: slow is gated\n", "shop: refund is gated, with edits, and its result is reviewed\n")
	for complaint, args := range map[string][]string{
		`did you mean "look"?`:   {"--check", "--config", ws.file(ws.fronting("current", "lok: {gate: false}"))},
		"give either --config":   {"--config", good, "--", "true"},
		`for "--timeout" flag`:   {"--config", good, "--timeout", "soon"},
		"APPROVALD_KEY is never": {"--env", "APPROVALD_KEY", "--", "true"},
	} {
		printed, err := ws.command(args...).Output()
		expect.Equal(t, complaint, fmt.Sprint(string(printed), err), "exit status 1")
		expect.Contains(t, ws.log.String(), complaint)
	}
}

func TestOverHTTPEachSessionHasItsOwnChildUnlessThatIsShared(t *testing.T) {
	for setting, want := range map[string]int{"false": 3, "true": 1} {
		t.Run("shared: "+setting, func(t *testing.T) {
			ws := newGateWorkspace(t)
			address, _ := ws.serve(fmt.Sprintf("upstreams: {shop: {%s, shared: %s, tools: {whoami: {gate: false}}}}", ws.shop.at("child"), setting))
			pids := map[string]*client{}
			for _, key := range []string{ws.key, ws.key, ws.As(auth.Agent, "other").Key} {
				c := ws.dial(entrance{"mcp", old}, address, key)
				pids[strings.Fields(c.call("whoami", `{}`).ran("").text)[0]] = c
			}
			expect.Equal(t, "children", len(pids), want)
			for pid, c := range pids {
				if expect.Equal(t, "leaving", c.Close(), nil); want > 1 {
					awaitExit(t, pid)
				}
			}
		})
	}
}

func TestAScriptThatPipesItsRequestsGetsItsAnswers(t *testing.T) {
	ws := newGateWorkspace(t)
	command := ws.command("--config", ws.file(ws.fronting("child", "look: {gate: false}")))
	command.Stdin = strings.NewReader(initialize + "\r\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + callLook)
	expect.Contains(t, string(expect.Must(command.Output())(t)), "Be kind.", balance)
}

func TestAChildsDeathIsNoticedThoughItsOwnChildHoldsItsOutput(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	// The grandchild lasts until the journal's directory is removed, at the end of the test.
	c := ws.behindScript(`while [ -d "${1%/*}" ]; do sleep 1; done 2>/dev/null & exec "$0" shop "$1"`)
	c.call("die", `{}`).stopped("OUTCOME_UNKNOWN", "")
	awaitText(t, &ws.log, "exit status 3")
	c.call("look", `{}`).ran("balance-77")
}

func TestSloppyAnswersAreUnderstoodOrFailTheirCall(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.behindScript(`"$0" shop "$1" | while read -r line; do
		printf '%s\n' "$line" | sed -e 's/"id":\([0-9]*\)/"id":"\1"/' -e 's/"f":1.0/"f":NaN/'; done`)
	expect.Equal(t, "listed", c.lists("look"), true)
	expect.Contains(t, fmt.Sprint(c.call("look", `{}`).err), `the upstream "sh"`, "not JSON-RPC")
	expect.NotContains(t, ws.log.String(), "balance-77")
}

func TestARunThatItsChildNeverReadsDoesNotKeepTheGateFromStopping(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.enter(entrances[0], ws.fronting("child", "whoami: {gate: false}"))
	pid := strings.Fields(c.call("whoami", `{}`).ran("").text)[0]
	ws.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/claim") {
			_ = syscall.Kill(expect.Must(strconv.Atoi(pid))(t), syscall.SIGSTOP)
		}
	}))
	c.begin("refund", `{"note":"`+strings.Repeat("x", 300_000)+`"}`)
	servertest.Eventually(t, "the claim", func() bool {
		return slices.ContainsFunc(ws.approvals(), func(a *approvald.Approval) bool { return a.ClaimedAt != nil })
	})
	gate.Kill(ws.started)
	awaitExit(t, pid)
}

func TestAHangUpStopsTheGateAndItsChildren(t *testing.T) {
	ws := newGateWorkspace(t)
	command := ws.command("--ungated", "whoami", "--env", "GORACE", "--", os.Args[0], "shop", ws.shop.journal)
	in, out := expect.Must(command.StdinPipe())(t), expect.Must(command.StdoutPipe())(t)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // Under nohup the gate would inherit that it is ignored.
	expect.Equal(t, "the start", command.Start(), nil)
	pid := strings.Fields(ws.connect(&mcp.IOTransport{Reader: out, Writer: in}, old).call("whoami", `{}`).ran("").text)[0]
	expect.Equal(t, "the signal", command.Process.Signal(syscall.SIGHUP), nil)
	expect.Equal(t, "the exit", command.Wait(), nil)
	awaitExit(t, pid)
}
