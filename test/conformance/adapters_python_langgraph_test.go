//go:build e2e

package conformance

func pythonLangGraphAdapters() []adapter {
	byTool := call{name: "billing", arguments: `{"task": "Refund the orders."}`}
	byTask := call{name: "task", arguments: `{"subagent_type": "billing", "description": "Refund the orders."}`}
	return []adapter{
		{
			id: "python-langchain", framework: "LangChain and LangGraph", runtime: python("main"),
			driver: []string{"langchain", "batched"}, delegate: byTool,
			examples: []string{"sdk/python/examples/langchain_agent.py", "sdk/python/examples/langgraph_agent.py"},
		},
		{
			id: "python-langchain-per-call", framework: "LangChain, per-call mode", runtime: python("main"),
			driver: []string{"langchain", "per_call"}, delegate: byTool,
		},
		{
			id: "python-deepagents", framework: "deepagents", runtime: python("main"),
			driver: []string{"langchain", "deep"}, delegate: byTask,
			examples: []string{"sdk/python/examples/deepagents_agent.py"},
		},
		{
			id: "python-langgraph-server", framework: "LangGraph Server", runtime: python("main"),
			driver: []string{"langgraph_server"}, delegate: byTool,
			examples: []string{"sdk/python/examples/langgraph_server_agent.py"},
		},
	}
}
