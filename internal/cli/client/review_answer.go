package client

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	approvald "github.com/approvald/approvald/sdk/go"
)

// askForAnswer returns the word and the value that `decide` would take for it. Empty goes back.
func (r *interactiveReview) askForAnswer(ctx context.Context, action approvald.Action) (approvald.DecisionType, string, error) {
	switch {
	case reviewsResult(action):
		r.page.line("The agent reads your reply in place of the result.")
	case action.Kind != approvald.KindQuestion:
		r.page.line("The action will not run. The agent reads your reply as a successful result.")
	}
	if options := optionsOf(action); len(options) > 0 {
		picked, err := r.pick(ctx, "Option", len(options), "empty to go back")
		if picked == 0 {
			return valueWord, "", err
		}
		return valueWord, string(options[picked-1]), nil
	}
	if len(action.ResponseSchema) > 0 {
		r.page.line("Type or paste the answer as JSON, with text in double quotes. An empty line gives up.")
		typed, err := r.typeJSON(ctx)
		return valueWord, typed, err
	}
	typed, err := r.prompt(ctx, "Reply (empty to go back): ")
	return approvald.Respond, typed, err
}

// askForRoute returns "" to let the graph go on as it would.
func (r *interactiveReview) askForRoute(ctx context.Context, routes []string) (string, error) {
	picked, err := r.pick(ctx, "Route", len(routes), "empty to go on as the graph would")
	if picked == 0 {
		return "", err
	}
	return routes[picked-1], nil
}

// pick returns a number from 1 to last, or 0 for an empty line or an error.
func (r *interactiveReview) pick(ctx context.Context, noun string, last int, ifEmpty string) (int, error) {
	for {
		answer, err := r.prompt(ctx, fmt.Sprintf("%s number, 1 to %d (%s): ", noun, last, ifEmpty))
		switch answer = strings.ToLower(strings.TrimSpace(answer)); {
		case err != nil || answer == "":
			return 0, err
		case answer == "q" || answer == "quit":
			return 0, errNothingSent
		}
		if number, err := strconv.Atoi(answer); err == nil && number >= 1 && number <= last {
			return number, nil
		}
	}
}
