//go:build e2e

package conformance

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// An adapter is one way to put approvald in front of one framework's tools.
type adapter struct {
	id        string // Names its tests.
	framework string // Names its row in the docs, beside the language.
	runtime   runtime
	driver    []string // The driver's module, and its variant if it has several.
	examples  []string // Paths from the repository's root.
	env       []string // NAME=value settings for its processes.

	tool     string // The refund tool's name, if the framework does not call it "refund".
	delegate call   // The call with which a model hands work to the subagent "billing".

	// exceptions says, by scenario id, why the adapter does something other than pass.
	exceptions map[string]exception
	// noOutcomes and noSubagentName give the reason, if the framework never tells the adapter.
	noOutcomes, noSubagentName string
}

// An exception is a cell of the table that is not a plain pass. Its reason is printed in the docs.
type exception struct {
	reason string
	// errorText is part of the error that ends the run. It is empty if the framework lacks the feature.
	errorText string
}

// absent is for a feature that the framework does not have.
func absent(reason string) exception { return exception{reason: reason} }

// refuses is for a path that ends in an error, with nothing unapproved run.
func refuses(errorText, reason string) exception {
	return exception{reason: reason, errorText: errorText}
}

// A runtime runs the drivers and examples of one language.
type runtime struct {
	language string
	// command returns the words that run a program, given its path from the repository's root.
	command func(t *testing.T, program string) []string
	// driverProgram takes an adapter's driver as its arguments.
	driverProgram string
}

// python uses one of the environments in sdk/python/tests/envs.
func python(environment string) runtime {
	command := func(t *testing.T, program string) []string {
		interpreter := os.Getenv("CONFORMANCE_PYTHON")
		if interpreter == "" {
			interpreter = installed(t, ".cache/python-"+environment+"/bin/python")
		}
		return []string{interpreter, harness.Path(t, program)}
	}
	return runtime{"Python", command, "sdk/python/tests/conformance/__main__.py"}
}

func typeScript() runtime {
	command := func(t *testing.T, program string) []string {
		installed(t, "sdk/typescript/dist")
		return []string{harness.Node(t), harness.Path(t, program)}
	}
	return runtime{"TypeScript", command, "sdk/typescript/test/conformance/main.js"}
}

func golang() runtime {
	command := func(t *testing.T, program string) []string {
		built := filepath.Join(t.TempDir(), "program")
		env := []string{}
		for _, setting := range os.Environ() {
			if strings.HasPrefix(setting, "GO") || strings.HasPrefix(setting, "XDG_") {
				env = append(env, setting)
			}
		}
		build := harness.Spawn(t, env, "go", "build", "-tags=e2e", "-buildvcs=false", "-o", built, harness.Path(t, program))
		if build.ExitCode() != 0 {
			t.Fatalf("%s does not build", program)
		}
		return []string{built}
	}
	return runtime{"Go", command, "test/conformance/godriver"}
}

func installed(t *testing.T, relative string) string {
	t.Helper()
	path := harness.Path(t, relative)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v: run make test-frameworks, which installs and builds it", err)
	}
	return path
}
