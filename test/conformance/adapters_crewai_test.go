//go:build e2e

package conformance

func crewAIAdapters() []adapter {
	cannotPause := absent("A crew cannot pause at a tool call. A flow can pause at a question.")
	native := adapter{
		id: "python-crewai", framework: "CrewAI", runtime: python("crewai"), driver: []string{"crewai", "native"},
		examples: []string{"sdk/python/examples/crewai_agent.py"},
		env:      []string{"CREWAI_DISABLE_VERSION_CHECK=true"},
		delegate: call{
			name:      "delegate_work_to_coworker",
			arguments: `{"task": "Refund the orders.", "context": "None.", "coworker": "billing"}`,
		},
		exceptions: map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
	}
	text := native
	text.id, text.framework = "python-crewai-text", "CrewAI, text tool calling"
	text.driver, text.examples = []string{"crewai", "text"}, nil
	return []adapter{native, text}
}
