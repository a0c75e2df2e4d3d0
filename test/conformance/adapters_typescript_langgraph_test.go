//go:build e2e

package conformance

func typeScriptLangGraphAdapters() []adapter {
	const examples = "sdk/typescript/examples/"
	agentAsTool := call{name: "billing", arguments: `{"task": "Refund the orders."}`}
	cannotPause := absent("A guard waits in the tool's call, so there is no paused run to store.")
	return []adapter{
		{
			id: "typescript-guard", framework: "Guards, on LangChain", runtime: typeScript(), driver: []string{"langchain-guard"},
			delegate:   agentAsTool,
			exceptions: map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
		},
		{
			id: "typescript-langchain", framework: "LangChain, batched", runtime: typeScript(), driver: []string{"langgraph", "batched"},
			delegate: agentAsTool, examples: []string{examples + "langchain.js", examples + "langgraph.js"},
		},
		{
			id: "typescript-per-call", framework: "LangChain, per-call", runtime: typeScript(), driver: []string{"langgraph", "per_call"},
			delegate: agentAsTool,
		},
		{
			id: "typescript-deepagents", framework: "deepagents", runtime: typeScript(), driver: []string{"langgraph", "deepagents"},
			delegate: call{name: "task", arguments: `{"description": "Refund the orders.", "subagent_type": "billing"}`},
			examples: []string{examples + "deepagents.js"},
		},
		{
			id: "typescript-langgraph-server", framework: "LangGraph Server", runtime: typeScript(), driver: []string{"langgraph", "server"},
			delegate: agentAsTool, env: []string{"LOG_LEVEL=error"},
		},
	}
}
