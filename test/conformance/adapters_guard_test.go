//go:build e2e

package conformance

func guardAdapters() []adapter {
	delegate := call{name: "billing", arguments: `{"task": "Refund the orders."}`}
	cannotPause := absent("A guard waits in the tool's call, so there is no paused run to store.")
	waitsInProcess := absent("The recipe waits in the process, and stores no run.")
	return []adapter{
		{
			id: "python-guard", framework: "Guards, on LangChain", runtime: python("main"), driver: []string{"langchain_guard"},
			examples: []string{"sdk/python/examples/guard_agent.py"}, delegate: delegate,
			exceptions: map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
		},
		{
			id: "go-guard", framework: "Guards", runtime: golang(), driver: []string{"guard"},
			examples: []string{"examples/go-guard"}, delegate: delegate,
			exceptions: map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
		},
		{
			id: "go-langgraphgo", framework: "LangGraphGo recipe, on a stand-in", runtime: golang(), driver: []string{"langgraphgo"},
			examples: []string{"examples/langgraphgo"}, delegate: delegate,
			exceptions: map[string]exception{
				"respond":             absent("A breakpoint has no result that a response could stand in for."),
				"tool-raises":         refuses("has retries", "A node's retries would run it again on one approval."),
				"subagent":            refuses("names no node", "A subgraph ignores breakpoints."),
				"webhook":             waitsInProcess,
				"webhook-model-fails": waitsInProcess,
			},
		},
	}
}
