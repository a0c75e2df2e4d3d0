//go:build e2e

package conformance

func guardAdapters() []adapter {
	cannotPause := absent("A guard waits in the tool's call, so there is no paused run to store.")
	return []adapter{
		{
			id: "python-guard", framework: "Guards, on LangChain", runtime: python("main"), driver: []string{"langchain_guard"},
			delegate:       call{name: "billing", arguments: `{"task": "Refund the orders."}`},
			noSubagentName: "A guard is not told which agent calls it.",
			exceptions:     map[string]exception{"webhook": cannotPause, "webhook-model-fails": cannotPause},
		},
	}
}
