//go:build e2e

// Package mcp puts the built gate between real MCP clients and real MCP servers. Run
// scripts/install-test-deps.sh first, or use `make test-mcp`.
package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

type object = harness.Object

func TestMain(m *testing.M) { harness.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func testdata(t *testing.T, name string) string {
	t.Helper()
	return harness.Installed(t, "test/mcp/testdata/"+name)
}

// npmProgram is the entry point of one of the MCP project's own packages.
func npmProgram(t *testing.T, name string) string {
	t.Helper()
	return testdata(t, "node_modules/@modelcontextprotocol/"+name+"/dist/index.js")
}

// The Python environments, by the major version of the MCP SDK in them.
const (
	python1 = ".cache/python-crewai/bin/python"
	python2 = ".cache/python-main/bin/python"
)

var listening = regexp.MustCompile(`listening on (?:http://)?(127\.0\.0\.1:\d+)\D`)

// listen starts a program, and returns the address that it announces.
func listen(t *testing.T, env, command []string) string {
	t.Helper()
	process := harness.Spawn(t, env, command[0], command[1:]...)
	process.Await("its address", func() bool { return listening.MatchString(process.Stderr()) })
	return listening.FindStringSubmatch(process.Stderr())[1]
}

// encode sorts keys, and leaves <, > and & readable.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}

// convert passes a value through JSON.
func convert[T any](value any) (converted T) {
	if err := json.Unmarshal([]byte(encode(value)), &converted); err != nil {
		panic(err)
	}
	return converted
}

// tempDir has no symbolic link in it, since the filesystem server answers with real paths.
func tempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return dir
}

func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
