package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	approvald "github.com/approvald/approvald/sdk/go"
)

var errNothingSent = errors.New("nothing was sent")

// interactiveReview is decide at a terminal. It shows a person each action of one approval and asks
// for a decision, and sends nothing until they have confirmed them all.
type interactiveReview struct {
	terminal io.Reader
	typed    *bufio.Reader
	page     *sheet
	approval *approvald.Approval
}

func newReview(in io.Reader, out io.Writer, approval *approvald.Approval) *interactiveReview {
	return &interactiveReview{terminal: in, typed: bufio.NewReader(in), page: newSheet(out), approval: approval}
}

// run sends the version that was shown, so that nobody decides on content that they did not see.
func (r *interactiveReview) run(ctx context.Context, client *approvald.Client) (*approvald.Approval, error) {
	if r.approval.Status != approvald.StatusPending {
		return nil, fmt.Errorf("%s is already %s", r.approval.ID, r.approval.Status)
	}
	if err := checkAnyOpen(r.approval); err != nil {
		return nil, err
	}
	describeHeader(r.page, r.approval)
	for {
		ballot, err := r.collect(ctx)
		if err != nil {
			return nil, err
		}
		decided, err := client.Decide(ctx, r.approval.ID, ballot)
		if !approvald.HasCode(err, "invalid_body") {
			return decided, err
		}
		r.page.field("Refused", err.Error())
	}
}

func (r *interactiveReview) collect(ctx context.Context) (ballot approvald.DecisionRequest, err error) {
	var decisions []approvald.Decision
	for index := range r.approval.ActionRequests {
		describeAction(r.page, r.approval, index)
		decision, err := r.decideAction(ctx, index)
		if err != nil {
			return ballot, err
		}
		decisions = append(decisions, decision)
	}
	ballot = r.approval.Ballot(decisions...)
	ballot.Grant, err = r.confirmOrGrant(ctx, decisionTypes(decisions))
	return ballot, err
}

func (r *interactiveReview) decideAction(ctx context.Context, index int) (approvald.Decision, error) {
	if !r.approval.CanDecide(index) {
		r.page.line("Skipped, as it is " + whyNotOpen(r.approval, index) + ".")
		return approvald.Decision{}, nil
	}
	action := r.approval.ActionRequests[index]
	for {
		kind, err := r.choose(ctx, offeredDecisions(r.approval, index))
		if err != nil {
			return approvald.Decision{}, err
		}
		word, value, err := r.askForValue(ctx, kind, action)
		if err != nil {
			return approvald.Decision{}, err
		}
		if takesValue(word) && strings.TrimSpace(value) == "" {
			continue
		}
		decision, err := newDecision(word, value)
		if err == nil {
			decision, err = targetEdit(action, decision)
		}
		if err != nil {
			r.page.field("Not taken", err.Error())
			continue
		}
		if isApproving(kind) && len(action.Routes) > 0 {
			if decision.Goto, err = r.askForRoute(ctx, action.Routes); err != nil {
				return approvald.Decision{}, err
			}
		}
		if kind == approvald.Edit || word == valueWord || decision.Goto != "" {
			describeDecision(r.page, r.approval, index, decision)
		}
		return decision, nil
	}
}

// choose has no default: Enter alone never decides.
func (r *interactiveReview) choose(ctx context.Context, allowed []approvald.DecisionType) (approvald.DecisionType, error) {
	shortcuts := map[approvald.DecisionType]string{
		approvald.Approve: "a", approvald.Edit: "e", approvald.Reject: "r", approvald.Respond: "s",
	}
	var menu []string
	for _, kind := range allowed {
		menu = append(menu, strings.Replace(string(kind), shortcuts[kind], "["+shortcuts[kind]+"]", 1))
	}
	for {
		answer, err := r.prompt(ctx, safe(join(menu))+" or [q]uit? ")
		answer = strings.ToLower(strings.TrimSpace(answer))
		switch {
		case err != nil:
			return "", err
		case answer == "q" || answer == "quit":
			return "", errNothingSent
		}
		for _, kind := range allowed {
			if answer != "" && (answer == shortcuts[kind] || answer == string(kind)) {
				return kind, nil
			}
		}
	}
}

func (r *interactiveReview) askForValue(
	ctx context.Context, kind approvald.DecisionType, action approvald.Action,
) (word approvald.DecisionType, value string, err error) {
	switch {
	case kind == approvald.Respond:
		return r.askForAnswer(ctx, action)
	case kind == approvald.Edit:
		value, err = r.edit(ctx, action)
	case kind == approvald.Reject && (isBreakpoint(action) || len(action.RejectValue) > 0): // No model reads it.
		value, err = r.prompt(ctx, "Why, for the record? (optional) ")
	case kind == approvald.Reject:
		value, err = r.prompt(ctx, "What should the agent do instead? (optional) ")
	}
	return kind, value, err
}

func (r *interactiveReview) prompt(ctx context.Context, question string) (string, error) {
	if err := r.page.flush(); err != nil {
		return "", err
	}
	if _, err := io.WriteString(r.page.out, question); err != nil {
		return "", err
	}
	line, err := interruptibly(ctx, func() (string, error) { return r.typed.ReadString('\n') })
	if err != nil {
		_, _ = io.WriteString(r.page.out, "\n") // Ctrl-C and Ctrl-D leave the cursor after the question.
	}
	if errors.Is(err, io.EOF) {
		return "", errNothingSent
	}
	return strings.TrimRight(line, "\r\n"), err
}
