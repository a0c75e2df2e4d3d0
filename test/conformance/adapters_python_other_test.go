//go:build e2e

package conformance

import "slices"

func otherPythonAdapters() []adapter {
	return slices.Concat(googleADKAdapters())
}

func googleADKAdapters() []adapter {
	// With a key, Google's client looks for no default credentials. This keeps it so.
	env := []string{"GOOGLE_GENAI_USE_VERTEXAI=false", "NO_GCE_CHECK=true"}
	return []adapter{
		{
			id: "python-google-adk", framework: "Google ADK", runtime: python("main"), driver: []string{"google_adk"}, env: env,
			examples: []string{"sdk/python/examples/google_adk_agent.py"},
			delegate: call{name: "transfer_to_agent", arguments: `{"agent_name": "billing"}`},
		},
		{
			id: "python-google-adk-confirmation", framework: "Google ADK, tool confirmation", runtime: python("main"),
			driver: []string{"google_adk", "confirmation"}, env: env,
			delegate: call{name: "billing", arguments: `{"request": "Refund the orders."}`},
		},
	}
}
