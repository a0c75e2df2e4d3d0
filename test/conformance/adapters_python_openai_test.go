//go:build e2e

package conformance

func pythonOpenAIAdapters() []adapter {
	return []adapter{
		{
			id: "python-openai-agents", framework: "OpenAI Agents", runtime: python("main"), driver: []string{"openai_agents"},
			examples: []string{"sdk/python/examples/openai_agents_agent.py"},
			delegate: call{name: "billing", arguments: `{"input": "Refund the orders."}`},
			exceptions: map[string]exception{
				"reused-id": refuses("reused a", "The framework ends any run whose model uses a call id again."),
			},
		},
		{
			id: "python-pydantic-ai", framework: "Pydantic AI", runtime: python("main"), driver: []string{"pydantic_ai"},
			examples: []string{"sdk/python/examples/pydantic_ai_agent.py"},
			delegate: call{name: "billing", arguments: `{"task": "Refund the orders."}`},
		},
	}
}
