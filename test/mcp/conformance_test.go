//go:build e2e

package mcp

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

var (
	otherSuite = flag.String("suite", "", "the dist/index.js of another version of the conformance suite, and any arguments for it")
	stateless  = flag.Bool("stateless", false, "run the conformance server without sessions, as revision 2026-07-28 needs")
)

// The pinned suite has this many checks that the server passes. Fewer would mean that it did not run.
const leastPassed = 44

// This check has nothing to look at if tools/list is answered in plain JSON, as MCP allows and the gate does.
const optionalStreams = "server-sse-streams-functional"

func TestWhatPassesTheOfficialSuitePassesThroughTheGate(t *testing.T) {
	t.Parallel()
	server := conformanceServer(t)
	direct := runSuite(t, server.URL)
	proxy := httptest.NewUnstartedServer(nil)
	t.Cleanup(proxy.Close)
	origin := "http://" + proxy.Listener.Addr().String()
	gate := newService(t).allowAllBut().gate(streamable, server, gateSettings{wait: longWait, origins: []string{origin}})
	proxy.Config.Handler = withKey(t, gate)
	proxy.Start()
	gated := runSuite(t, origin+"/mcp")

	passed := 0
	for name, check := range direct {
		if check.Status != "SUCCESS" {
			continue
		}
		passed++
		if got := gated[name].Status; got != "SUCCESS" && (check.ID != optionalStreams || got != "INFO") {
			t.Errorf("through the gate, %s is %+v", name, gated[name])
		}
	}
	t.Logf("%d checks pass without the gate", passed)
	if passed < leastPassed {
		t.Errorf("want at least %d", leastPassed)
	}
}

// conformanceServer is the one that the Go SDK wrote for the suite.
func conformanceServer(t *testing.T) endpoint {
	t.Helper()
	program := harness.Path(t, ".cache/e2e/mcp-conformance-server")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	address := unassignedAddress(t)
	harness.Spawn(t, nil, program, "-http", address, "-stateless="+encode(*stateless)).Await("the server to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return endpoint{Transport: streamable, URL: "http://" + address + "/mcp"}
}

// unassignedAddress is for a server that listens only on TCP, and cannot say which port it got for
// port 0. Its port is free, and below the range from which the kernel assigns ports, so no other
// test's listener or connection is given it before the server starts.
func unassignedAddress(t *testing.T) (address string) {
	t.Helper()
	harness.Eventually(t, "a free port", func() bool {
		address = fmt.Sprint("127.0.0.1:", 10_000+rand.IntN(10_000))
		probe, err := net.Listen("tcp", address)
		return err == nil && probe.Close() == nil
	})
	return address
}

// withKey is a proxy that adds the key, which the suite cannot send. Host and Origin stay as they came.
func withKey(t *testing.T, gate endpoint) *httputil.ReverseProxy {
	t.Helper()
	target, err := url.Parse(gate.URL)
	must(t, err)
	return &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL = target },
		Transport:     bearer(gate.Key),
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
}

type check struct{ ID, Status, ErrorMessage string }

// A scenario's folder ends with the time of the run.
var runTime = regexp.MustCompile(`-\d{4}-\d\d-\d\dT.*`)

// runSuite returns the checks by scenario and id.
func runSuite(t *testing.T, url string) map[string]check {
	t.Helper()
	suite := strings.Fields(*otherSuite)
	if len(suite) == 0 {
		suite = []string{npmProgram(t, "conformance"), "--suite", "all"}
	}
	results := tempDir(t)
	args := append([]string{suite[0], "server", "--url", url, "--output-dir", results}, suite[1:]...)
	harness.Spawn(t, nil, harness.Node(t), args...).ExitCode() // It is 1 if any check fails, even directly.

	files, err := filepath.Glob(filepath.Join(results, "*", "checks.json"))
	must(t, err)
	checks := map[string]check{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		must(t, err)
		var found []check
		must(t, json.Unmarshal(content, &found))
		for _, c := range found {
			name := runTime.ReplaceAllString(filepath.Base(filepath.Dir(file)), "") + "/" + c.ID
			if checks[name].Status != "FAILURE" { // Some ids are used more than once.
				checks[name] = c
			}
		}
	}
	return checks
}
