package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	// skip is the word for a null in a ballot.
	skip approvald.DecisionType = "skip"
	// valueWord responds with JSON.
	valueWord approvald.DecisionType = "value"
	// gotoWord adds a route to the decision before it.
	gotoWord approvald.DecisionType = "goto"
)

// parseDecisions reads words such as approve, reject=why and edit={...}. Where a word always has a
// value, that may also be the next word.
func parseDecisions(words []string) ([]approvald.Decision, error) {
	var decisions []approvald.Decision
	for len(words) > 0 {
		name, value, hasValue := strings.Cut(words[0], "=")
		kind := approvald.DecisionType(strings.ToLower(name))
		words = words[1:]
		if !hasValue && len(words) > 0 && takesValue(kind) && !isDecisionWord(words[0]) {
			value, words = words[0], words[1:]
		}
		if kind == gotoWord {
			if err := addRoute(decisions, value); err != nil {
				return nil, err
			}
			continue
		}
		if (kind == approvald.Approve || kind == skip) && hasValue {
			return nil, fmt.Errorf("decision %d: %s takes no value", len(decisions)+1, kind)
		}
		decision, err := newDecision(kind, value)
		if err != nil {
			return nil, fmt.Errorf("decision %d: %w", len(decisions)+1, err)
		}
		decisions = append(decisions, decision)
	}
	return decisions, nil
}

func addRoute(decisions []approvald.Decision, route string) error {
	last := len(decisions) - 1
	if route == "" || last < 0 || !isApproving(decisions[last].Type) || decisions[last].Goto != "" {
		return errors.New("goto=ROUTE names one route, and comes after approve or edit")
	}
	decisions[last].Goto = route
	return nil
}

func isApproving(kind approvald.DecisionType) bool {
	return kind == approvald.Approve || kind == approvald.Edit
}

func takesValue(kind approvald.DecisionType) bool {
	return slices.Contains([]approvald.DecisionType{approvald.Respond, approvald.Edit, valueWord, gotoWord}, kind)
}

// isDecisionWord keeps `respond approve` from answering the agent with "approve".
func isDecisionWord(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	kind := approvald.DecisionType(strings.ToLower(name))
	return kind.Valid() || kind == skip || kind == valueWord || kind == gotoWord
}

// newDecision takes any JSON for an edit. Only its action can say what that replaces; see targetEdit.
func newDecision(kind approvald.DecisionType, value string) (approvald.Decision, error) {
	decision := approvald.Decision{Type: kind}
	switch {
	case kind == skip:
		return approvald.Decision{}, nil
	case !kind.Valid() && kind != valueWord:
		return decision, fmt.Errorf("%q is not approve, reject, reject=MESSAGE, respond=MESSAGE, value=JSON, edit=JSON or skip", kind)
	case takesValue(kind) && strings.TrimSpace(value) == "":
		return decision, fmt.Errorf("%s needs a value, as in respond=MESSAGE or edit=JSON", kind)
	case kind == approvald.Edit:
		edit, err := parseJSON("the edit", []byte(value))
		decision.EditedAction = &approvald.EditedAction{Args: []byte(edit)}
		return decision, err
	case kind == valueWord:
		answer, err := parseJSON("the answer", []byte(value))
		return approvald.Decision{Type: approvald.Respond, Value: []byte(answer)}, err
	}
	decision.Message = value
	return decision, nil
}

// targetEdit makes an edit one of the result, where that is what is under review.
func targetEdit(action approvald.Action, decision approvald.Decision) (approvald.Decision, error) {
	switch {
	case decision.EditedAction == nil:
		return decision, nil
	case reviewsResult(action):
		decision.EditedResult = decision.EditedAction.Args
		decision.EditedAction = nil
		return decision, nil
	}
	return decision, checkArguments("the edit", rawjson.Value(decision.EditedAction.Args))
}
