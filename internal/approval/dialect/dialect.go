// Package dialect translates between frameworks and approvals: an interrupt in, a resume value
// out. Everything here is a pure function. Several frameworks run the tool when they get an answer
// that they do not understand, so each gets exactly its own shape.
package dialect

// The dialects' names. They are stored and are part of the digest.
const (
	LangChain        = "langchain"
	LangChainJS      = "langchain-js"
	LangChainDual    = "langchain-dual"
	LangChainPerCall = "langchain-per-call"
	Question         = "question"
	Breakpoint       = "breakpoint"
	LangCrew         = "langcrew"
	AgentInbox       = "agent-inbox"
	PydanticAI       = "pydantic-ai"
	OpenAIAgents     = "openai-agents"
	OpenAIAgentsJS   = "openai-agents-js"
	VercelAI         = "vercel-ai"
	Promptise        = "promptise"
)

// Names lists the dialects that a caller may name. Promptise has a route of its own.
func Names() []string {
	return []string{
		LangChain, LangChainJS, LangChainDual, LangChainPerCall, Question, Breakpoint,
		LangCrew, AgentInbox, PydanticAI, OpenAIAgents, OpenAIAgentsJS, VercelAI,
	}
}

// TakesLists reports whether a dialect is asked in by action_requests and review_configs.
func TakesLists(dialect string) bool {
	return dialect == LangChain || dialect == LangChainJS || dialect == LangChainDual || dialect == Breakpoint
}

// isKeyed reports whether a dialect is of the LangGraph family. Its resume is keyed by interrupt
// id, because a flat value can answer an interrupt that nobody saw.
func isKeyed(dialect string) bool {
	return dialect != PydanticAI && dialect != OpenAIAgents && dialect != OpenAIAgentsJS && dialect != VercelAI && dialect != Promptise
}
