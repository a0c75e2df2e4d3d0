//go:build e2e

package conformance

func claudeAdapters() []adapter {
	claude := func(id string, runtime runtime, example string) adapter {
		return adapter{
			id: id, framework: "Claude Agent SDK", runtime: runtime, driver: []string{"claude"}, examples: []string{example},
			tool: "mcp__shop__refund",
			delegate: call{name: "Agent", arguments: jsonText(object{
				"subagent_type": subagent, "description": "Refunds", "prompt": "Refund the orders.", "run_in_background": false,
			})},
		}
	}
	return []adapter{
		claude("python-claude", python("main"), "sdk/python/examples/claude_agent.py"),
		claude("typescript-claude", typeScript(), "sdk/typescript/examples/claude.js"),
	}
}
