//go:build e2e

package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// defaultAddress is where the pages say that the service is.
const defaultAddress = "http://127.0.0.1:8080"

// A reader does what a page says, with a database of its own. The package's comment has the rules.
type reader struct {
	t         *testing.T
	clone     string
	env       []string
	terminals map[string]*terminal
	steps     map[string]func()
	actual    substitutions
}

func newReader(t *testing.T, clone string) *reader {
	// Under root, PostgreSQL runs as another user, who could not enter t.TempDir.
	scratch, err := os.MkdirTemp("", "approvald-docs-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(scratch)) })
	must(t, os.Chmod(scratch, 0o755))

	// No setting of the developer's may lead an example to a real database or collector.
	ownSetting := regexp.MustCompile(`^(APPROVALD_|DATABASE_URL=|OTEL_|LANGSMITH_|LANGCHAIN_|PYTHONPATH=|MAKE|MFLAGS=)`)
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return ownSetting.MatchString(variable) && !strings.HasPrefix(variable, "APPROVALD_POSTGRES_BIN_DIR=")
	})
	env = append(env,
		"APPROVALD_DATA_DIR="+filepath.Join(scratch, "data"),
		"APPROVALD_LISTEN=127.0.0.1:0",
		// Git's answers would be about the checkout around the clone, and could cause a second build.
		"GOFLAGS="+os.Getenv("GOFLAGS")+" -buildvcs=false",
		"PYTHONUNBUFFERED=1", // As at a real terminal.
		// A new release of one of LangChain's dependencies must not fail an unrelated change.
		"PIP_CONSTRAINT=sdk/python/tests/envs/main.txt",
		"PIP_COMPILE=0",
		"PIP_DISABLE_PIP_VERSION_CHECK=1",
	)
	return &reader{
		t:         t,
		clone:     clone,
		env:       env,
		terminals: map[string]*terminal{},
		steps:     map[string]func(){},
		actual:    substitutions{},
	}
}

// install sets up what a guide takes for granted: a running service, and the program on PATH.
func (r *reader) install() {
	r.putOnPath(filepath.Join(r.clone, "bin"))
	r.terminal("service").start("APPROVALD_MCP_REVIEWERS=true make run", "the service")
	r.findService()
}

func (r *reader) putOnPath(dir string) {
	dir, err := filepath.Abs(dir)
	must(r.t, err)
	r.env = append(r.env, "PATH="+dir+":"+os.Getenv("PATH"))
}

// findService waits for the service to listen, and learns which port it was given.
func (r *reader) findService() {
	listening := regexp.MustCompile(`msg=listening address=(\S+)\s`)
	r.terminal("service").await("the service to listen", func(output string) bool {
		match := listening.FindStringSubmatch(output)
		if match != nil {
			r.actual[defaultAddress] = "http://" + match[1]
		}
		return match != nil
	})
}

func (r *reader) signInLink() string {
	return regexp.MustCompile(`http\S+/sign-in/link\S+`).FindString(r.terminal("service").output())
}

func (r *reader) follow(name string) {
	for _, block := range readPage(r.t, name).blocks {
		if step, ok := block.options["after"]; ok {
			r.steps[step]()
		}
		switch {
		case block.options["file"] != "":
			r.save(block.options["file"], block.text)
		case block.options["terminal"] != "":
			r.atTerminal(block)
		case block.language == "sh":
			r.t.Fatalf("%s does not say which terminal it is for", block.place)
		}
	}
}

func (r *reader) atTerminal(block block) {
	name := block.options["terminal"]
	shell := r.terminal(name)
	switch {
	case block.language == "json":
		if !r.actual.matchJSON(block.text, shell.output()) {
			r.t.Fatalf("%s promises\n%s\nbut the reply was\n%s", block.place, block.text, shell.output())
		}
	case block.language != "sh":
		shell.await(block.place+", which promises\n"+block.text, func(output string) bool {
			return r.actual.matchLines(block.text, output)
		})
	case !block.has("waits"):
		shell.run(r.actual.apply(block.text), block.place)
	default:
		shell.start(r.actual.apply(block.text), block.place)
		if name == "service" {
			r.findService()
		}
	}
}

func (r *reader) save(name, content string) {
	must(r.t, os.WriteFile(filepath.Join(r.clone, name), []byte(content), 0o644))
}

func (r *reader) terminal(name string) *terminal {
	if r.terminals[name] == nil {
		r.terminals[name] = openTerminal(r.t, r.clone, r.env)
	}
	return r.terminals[name]
}

func (b block) has(option string) bool {
	_, ok := b.options[option]
	return ok
}
