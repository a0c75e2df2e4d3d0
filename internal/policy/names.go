package policy

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/ids"
)

// callNames holds the names that globs see. Folding is slow, so it waits until a rule needs it.
type callNames struct {
	tool, bareTool, agent string
	folded                bool
}

// isNamedIn lets what restricts a tool do so in every namespace. What allows must have the whole
// name, and a glob with no dot the bare name too, or read_* would allow read_write.delete.
func (who *callNames) isNamedIn(tools globs, restricts bool) bool {
	switch {
	case who.bareTool == "":
		return tools.match(who.tool)
	case restricts:
		return tools.match(who.tool) || tools.match(who.bareTool)
	}
	return slices.ContainsFunc(tools, func(g glob) bool { return g.match(who.tool) && (g.hasDot() || g.match(who.bareTool)) })
}

func (s *selector) covers(who *callNames, restricts bool) bool {
	if s.tools != nil && !who.isNamedIn(s.tools, restricts) {
		return false
	}
	if s.agents == nil {
		return true
	}
	if !who.folded {
		who.agent = ids.Fold(who.agent)
		who.folded = true
	}
	return s.agents.match(who.agent)
}

// NamesTool reports whether the rule at a position has a tool among its tools, as a rule that restricts
// would read them. bareTool is the name without its namespace, or empty if there is none.
func (p *Policy) NamesTool(position int, tool, bareTool string) bool {
	tools := p.selectors[position].tools
	who := callNames{tool: tool, bareTool: bareTool}
	return tools == nil || who.isNamedIn(tools, true)
}
