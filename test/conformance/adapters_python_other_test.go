//go:build e2e

package conformance

import (
	"maps"
	"slices"
)

func otherPythonAdapters() []adapter {
	return slices.Concat(googleADKAdapters(), autoGenAdapters(), langCrewAdapters(), promptiseAdapters())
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

func autoGenAdapters() []adapter {
	cannotPause := absent("AutoGen cannot store a run in the middle of a tool call.")
	return []adapter{{
		id: "python-autogen", framework: "AutoGen", runtime: python("crewai"), driver: []string{"autogen"},
		examples:       []string{"sdk/python/examples/autogen_agent.py"},
		delegate:       call{name: "billing", arguments: `{"task": "Refund the orders."}`},
		noSubagentName: "AutoGen does not tell a tool which agent calls it.",
		exceptions:     map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
	}}
}

func langCrewAdapters() []adapter {
	return []adapter{{
		id: "python-langcrew", framework: "LangCrew", runtime: python("langcrew"), driver: []string{"langcrew"},
		examples:   []string{"sdk/python/examples/langcrew_agent.py"},
		delegate:   call{name: "transfer_to_agent__billing", arguments: `{}`},
		exceptions: map[string]exception{"respond": absent("LangCrew takes no answer in place of a tool's result.")},
	}}
}

func promptiseAdapters() []adapter {
	cannotPause := absent("Promptise's handler polls, so there is no paused run to store.")
	atTheAgent := map[string]exception{
		"respond":  absent("Promptise takes no answer in place of a tool's result."),
		"bad-edit": absent("Promptise's handler sends no schema. Promptise refuses the edit itself, after the claim."),
		"subagent": absent("Each Promptise agent has a gate of its own."),
		"webhook":  cannotPause, "webhook-model-fails": cannotPause,
	}
	atTheServer := maps.Clone(atTheAgent)
	atTheServer["edit"] = absent("The gate of Promptise's MCP server takes no edit.")
	delete(atTheServer, "bad-edit")
	const noOutcomes = "Promptise's handler never hears what came of a call."
	return []adapter{
		{
			id: "python-promptise", framework: "Promptise, at the agent", runtime: python("main"), driver: []string{"promptise", "agent"},
			examples: []string{"sdk/python/examples/promptise_agent.py"}, exceptions: atTheAgent, noOutcomes: noOutcomes,
		},
		{
			id: "python-promptise-server", framework: "Promptise, at the MCP server", runtime: python("main"),
			driver: []string{"promptise", "server"}, exceptions: atTheServer, noOutcomes: noOutcomes,
		},
	}
}
