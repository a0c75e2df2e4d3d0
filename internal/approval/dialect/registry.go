package dialect

import (
	"cmp"
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// dialects lists them all, in the order in which they are detected.
func dialects() []dialect {
	return []dialect{
		langChain(LangChain),
		langChain(LangChainJS),
		langChain(LangChainDual),
		langChainPerCall(),
		question(),
		breakpoint(),
		langCrew(),
		agentInbox(),
		pydanticAI(),
		openAIAgents(),
		openAIAgentsJS(),
		vercelAI(),
		promptise(),
	}
}

// Names lists the dialects that a caller may name.
func Names() (names []string) {
	for _, d := range dialects() {
		if d.read != nil {
			names = append(names, d.name)
		}
	}
	return names
}

// TakesLists reports whether a dialect may be asked in by action_requests and review_configs alone.
func TakesLists(name string) bool {
	d, _ := find(name)
	return d.takesLists
}

func find(name string) (d dialect, found bool) {
	all := dialects()
	if at := slices.IndexFunc(all, func(d dialect) bool { return d.name == name }); at >= 0 {
		return all[at], true
	}
	return dialect{}, false
}

// choose picks the dialect that reads a value. named is one of Names, or is empty.
func choose(value rawjson.Value, named string) dialect {
	if named == "" {
		for _, d := range dialects() {
			if d.detect != nil && d.detect(value) {
				return d
			}
		}
	}
	// A caller who names LangChain need not know which of its two modes the agent is in.
	if TakesLists(named) && !looksLikeBatch(value) && looksLikePerCall(value) {
		return langChainPerCall()
	}
	chosen, _ := find(cmp.Or(named, Question))
	return chosen
}
