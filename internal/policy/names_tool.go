package policy

// NamesTool reports whether the rule at a position has a tool among its tools, as a rule that restricts
// would read them. bareTool is the name without its namespace, or empty if there is none.
func (p *Policy) NamesTool(position int, tool, bareTool string) bool {
	tools := p.selectors[position].tools
	who := callNames{tool: tool, bareTool: bareTool}
	return tools == nil || who.isNamedIn(tools, true)
}
