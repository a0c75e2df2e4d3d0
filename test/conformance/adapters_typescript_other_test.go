//go:build e2e

package conformance

func otherTypeScriptAdapters() []adapter {
	return []adapter{
		{
			id: "typescript-openai-agents", framework: "OpenAI Agents", runtime: typeScript(),
			driver:   []string{"openai-agents"},
			examples: []string{"sdk/typescript/examples/openai-agents.js"},
			delegate: call{name: "billing", arguments: `{"input": "Refund the orders."}`},
			exceptions: map[string]exception{
				"reused-id": refuses("was reused", "The framework ends a run in which a call id comes again."),
			},
		},
		{
			id: "typescript-vercel-ai", framework: "Vercel AI", runtime: typeScript(),
			driver:   []string{"vercel-ai"},
			examples: []string{"sdk/typescript/examples/vercel-ai.js"},
			delegate: call{name: "billing", arguments: `{"task": "Refund the orders."}`},
		},
		{
			id: "typescript-vercel-ai-stream", framework: "Vercel AI, streamed", runtime: typeScript(),
			driver:   []string{"vercel-ai", "stream"},
			delegate: call{name: "billing", arguments: `{"task": "Refund the orders."}`},
		},
		{
			id: "typescript-mastra", framework: "Mastra", runtime: typeScript(),
			driver:   []string{"mastra"},
			examples: []string{"sdk/typescript/examples/mastra.js"},
			delegate: call{name: "agent-billing", arguments: `{"prompt": "Refund the orders."}`},
		},
		{
			id: "typescript-mastra-stream", framework: "Mastra, streamed", runtime: typeScript(),
			driver:   []string{"mastra", "stream"},
			delegate: call{name: "agent-billing", arguments: `{"prompt": "Refund the orders."}`},
		},
	}
}
