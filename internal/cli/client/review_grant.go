package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/duration"
	approvald "github.com/approvald/approvald/sdk/go"
)

// termQuestion asks for one term of a grant. An empty answer keeps the default, and is not passed to set.
type termQuestion struct {
	text string
	set  func(terms *grant.Terms, answer string) error
}

// askForGrant takes the terms one at a time, and then has the person agree to the sentences that they make.
func (r *interactiveReview) askForGrant(ctx context.Context, draft grantDraft, votes []approvald.DecisionType) (*approvald.GrantTerms, error) {
	terms, err := draft.complete(grant.Terms{})
	if err != nil {
		return nil, err
	}
	r.page.line("Press Enter for the choice in brackets, or q to quit.")
	for _, question := range termQuestions(draft, terms) {
		if terms, err = r.askForTerm(ctx, draft, terms, question); err != nil {
			return nil, err
		}
	}
	r.page.line("")
	draft.describe(r.page, terms)
	return requestOf(terms), r.confirmGrant(ctx, votes)
}

func termQuestions(draft grantDraft, defaults grant.Terms) (questions []termQuestion) {
	if _, err := draft.complete(grant.Terms{Covers: grant.Similar}); err == nil {
		questions = append(questions, termQuestion{"Which calls, same or similar? [same] ", func(t *grant.Terms, answer string) error {
			return setOneOf(&t.Covers, grant.Same, grant.Similar)(answer)
		}})
	}
	howLong := fmt.Sprintf("For how long, up to %s? [%s] ", duration.Format(draft.longest()), duration.Format(defaults.Lifetime()))
	return append(questions,
		termQuestion{"Where, thread (only this one) or agent (all its threads)? [thread] ", func(t *grant.Terms, answer string) error {
			return setOneOf(&t.Scope, grant.Thread, grant.Agent)(answer)
		}},
		termQuestion{howLong, setLifetime},
		termQuestion{"For how many calls? [any number] ", func(t *grant.Terms, answer string) error { return setPositive(&t.Uses)(answer) }},
		termQuestion{"Also for requests that are already waiting, yes or no? [no] ", setWaiting},
	)
}

// setLifetime wants a unit, since somebody who is asked "how long" and types 8 does not mean seconds.
func setLifetime(terms *grant.Terms, answer string) error {
	lifetime, err := duration.Parse(answer)
	if err != nil {
		return err
	}
	terms.Seconds, err = wholeSeconds(lifetime)
	return err
}

func wholeSeconds(lifetime time.Duration) (int, error) {
	if lifetime < time.Second || lifetime%time.Second != 0 {
		return 0, errors.New("a grant lasts a whole number of seconds, from 1")
	}
	return int(lifetime / time.Second), nil
}

func setWaiting(terms *grant.Terms, answer string) error {
	if !isYes(answer) && !isNo(answer) {
		return errors.New("use yes or no")
	}
	terms.Waiting = isYes(answer)
	return nil
}

func (r *interactiveReview) askForTerm(ctx context.Context, draft grantDraft, terms grant.Terms, question termQuestion) (grant.Terms, error) {
	for {
		answer, err := r.prompt(ctx, question.text)
		switch answer = strings.ToLower(strings.TrimSpace(answer)); {
		case err != nil || answer == "":
			return terms, err
		case answer == "q" || answer == "quit":
			return terms, errNothingSent
		}
		changed := terms
		setErr := question.set(&changed, answer)
		_, completeErr := draft.complete(changed)
		if err = cmp.Or(setErr, completeErr); err == nil {
			return changed, nil
		}
		r.page.field("Not taken", renameTerms(err, map[string]string{"seconds": "the seconds", "uses": "the number"}).Error())
	}
}

func (r *interactiveReview) confirmGrant(ctx context.Context, votes []approvald.DecisionType) error {
	_, err := r.askToSend(ctx, "Send "+safe(join(votes))+", and allow this? [y]es or [n]o? ", false)
	return err
}
