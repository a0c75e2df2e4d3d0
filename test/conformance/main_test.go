//go:build e2e

// Package conformance runs every SDK adapter, on its real framework, through the same scenarios.
// README.md says how it works and how to add one.
package conformance

import (
	"slices"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func adapters() []adapter {
	return slices.Concat(
		guardAdapters(),
		pythonLangGraphAdapters(),
		pythonOpenAIAdapters(),
		crewAIAdapters(),
		otherPythonAdapters(),
		claudeAdapters(),
		typeScriptLangGraphAdapters(),
		otherTypeScriptAdapters(),
	)
}

// withoutLogs keeps the service's log of every poll from burying a failure.
type withoutLogs struct{ testing.TB }

func (withoutLogs) Logf(string, ...any) {}

func TestAdapters(t *testing.T) {
	deployment := harness.NewDeployment(withoutLogs{t})
	replica := deployment.Serve()
	adminKey := deployment.NewKey("admin", "dana")

	for _, adapter := range adapters() {
		t.Run(adapter.id, func(t *testing.T) {
			t.Parallel()
			rig := newRig(t, adapter, replica.URL, adminKey)
			for _, scenario := range scenarios() {
				if check := scenario.checkFor(adapter); check != nil {
					t.Run(scenario.id, func(t *testing.T) { rig.try(t, check) })
				}
			}
			for _, example := range adapter.examples {
				t.Run("example", func(t *testing.T) { rig.try(t, runsExample(example)) })
			}
		})
	}
}
