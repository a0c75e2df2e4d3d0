package client

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func gateFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "gate.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheGatesFlagsGoWithAFileOrACommand(t *testing.T) {
	flags := gateFlags{stateDir: "mine", dropArguments: []string{"id"}}
	settings, err := flags.settings([]string{"server"})
	if err != nil || settings.Wait != 0 || settings.StateDir != "mine" || !slices.Equal(settings.Upstreams[0].DropArguments, []string{"id"}) {
		t.Errorf("with a command: got %+v, %v", settings, err)
	}
	flags.file = gateFile(t, "state_dir: other\nupstreams: {a: {command: [a], drop_arguments: [trace]}}")
	settings, err = flags.settings(nil)
	if err != nil || settings.StateDir != "mine" || !slices.Equal(settings.Upstreams[0].DropArguments, []string{"id", "trace"}) {
		t.Errorf("with a file: got %+v, %v", settings, err)
	}
	flags.dropArguments = []string{"id", " trace"}
	if _, err := flags.settings(nil); err == nil || !strings.Contains(err.Error(), "--drop-arguments must be") {
		t.Errorf("with a space after the comma: got %v", err)
	}
}

func TestALoginThatCannotWorkSaysWhy(t *testing.T) {
	file := gateFile(t, `state_dir: gate.yaml/state
upstreams:
  local: {command: [a]}
  keyed: {url: "https://127.0.0.1:1", headers: {Authorization: a}}
  plain: {url: "http://a.test"}
  stateless: {url: "https://127.0.0.1:1"}
`)
	for name, want := range map[string]string{
		"":          "give one upstream's name",
		"lokal":     `did you mean "local"?`,
		"local":     "only an upstream with a url",
		"keyed":     "has an Authorization header",
		"plain":     "must begin with https://",
		"stateless": "state_dir chooses another folder",
	} {
		gate := gateCommand()
		gate.SetArgs(append([]string{"login", "--config", file}, strings.Fields(name)...))
		gate.SetOut(io.Discard)
		gate.SetErr(io.Discard)
		if err := gate.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
