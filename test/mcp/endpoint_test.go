//go:build e2e

package mcp

import (
	"maps"
	"os"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	stdio      = "stdio"
	streamable = "http"
	sse        = "sse"
)

// An endpoint is what a client's configuration says about a server or a gate: a command for stdio, and else a URL.
type endpoint struct {
	Transport string            `json:"transport"`
	Command   []string          `json:"command"`
	Env       map[string]string `json:"env"`
	URL       string            `json:"url"`
	Key       string            `json:"key"`
}

// serve starts a command that listens. A stdio command is left for the client to start.
func serve(t *testing.T, transport string, env map[string]string, command ...string) endpoint {
	t.Helper()
	e := endpoint{Transport: transport, Env: map[string]string{"PATH": os.Getenv("PATH"), "GORACE": "atexit_sleep_ms=0"}}
	maps.Copy(e.Env, env)
	if transport == stdio {
		e.Command = command
		return e
	}
	e.URL = "http://" + listen(t, e.environment(), command) + map[string]string{streamable: "/mcp", sse: "/sse"}[transport]
	return e
}

func (e endpoint) environment() (env []string) {
	for name, value := range e.Env {
		env = append(env, name+"="+value)
	}
	return env
}

func everythingServer(t *testing.T, transport string) endpoint {
	t.Helper()
	mode := map[string]string{stdio: "stdio", streamable: "streamableHttp", sse: "sse"}[transport]
	return serve(t, transport, nil, harness.Node(t), "--import", testdata(t, "loopback.js"), npmProgram(t, "server-everything"), mode)
}

func filesystemServer(t *testing.T, folders ...string) endpoint {
	t.Helper()
	return serve(t, stdio, nil, append([]string{harness.Node(t), npmProgram(t, "server-filesystem")}, folders...)...)
}

func oldShopServer(t *testing.T, transport string) endpoint {
	t.Helper()
	return serve(t, transport, nil, harness.Installed(t, python1), testdata(t, "shop1.py"), transport)
}

func newShopServer(t *testing.T, transport string) endpoint {
	t.Helper()
	return serve(t, transport, nil, harness.Installed(t, python2), "-W", "ignore", testdata(t, "shop2.py"), transport)
}

type gateSettings struct {
	// wait is left out of the file if it is empty.
	wait    string
	ungated []string
	tools   object
	origins []string
}

// longWait keeps a slow machine from turning a call into APPROVAL_PENDING.
const longWait = "80s"

// gate puts a gate in front of the upstream.
func (s *service) gate(transport string, upstream endpoint, settings gateSettings) endpoint {
	s.t.Helper()
	tools := object{}
	maps.Copy(tools, settings.tools)
	for _, name := range settings.ungated {
		tools[name] = object{"gate": false}
	}
	entry := object{"command": upstream.Command, "tools": tools}
	if upstream.Transport != stdio {
		entry = object{"url": upstream.URL, "transport": upstream.Transport, "tools": tools}
	}
	config := object{"upstreams": object{"upstream": entry}}
	if settings.wait != "" {
		config["wait"] = settings.wait
	}
	if settings.origins != nil {
		config["allowed_origins"] = settings.origins
	}
	if transport != stdio {
		config["listen"] = "127.0.0.1:0"
	}

	home := tempDir(s.t)
	env := map[string]string{"APPROVALD_URL": s.replica.URL, "APPROVALD_KEY": s.agentKey, "HOME": home}
	gate := serve(s.t, transport, env, harness.Program(s.t), "gate", "--config", writeFile(s.t, home, "gate.yaml", encode(config)))
	gate.Key = s.agentKey
	return gate
}
