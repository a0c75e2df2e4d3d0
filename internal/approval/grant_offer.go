package approval

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// ReadCall reads a call for what it is similar to. This package knows nothing of commands or paths.
type ReadCall func(tool string, args rawjson.Value) SimilarCall

// SimilarCall is a call as a grant for similar calls sees it.
type SimilarCall interface {
	// Widen returns the pattern that a grant would cover, or else why there is none.
	Widen() (grant.Pattern, error)
	Fits(grant.Pattern) bool
}

// grantLimit is nil where no grant can stand in for the review. Where no rule matched, that takes no setting.
// A note marks a review that comes from a doubt or a spent budget.
func (r Requirement) grantLimit() *GrantLimit {
	if r.Effect == Reviewed && r.Rule == "" && r.Note == "" {
		return &GrantLimit{Seconds: int(grant.MaxLifetime / time.Second)}
	}
	return r.Grants
}

// checkGrantable says why no grant can be given with an open action, or be used for it.
func (a *Approval) checkGrantable(position int, review Review) error {
	requirement := a.requirementOf(position)
	switch {
	case review.Action.isNonExecutable() || review.Action.Kind == KindNode || review.Action.Question != nil:
		return errors.New("grants are for calls, and not for results, questions or breakpoints")
	case review.Action.Kind != "" && rawjson.Equal(review.Action.Args, rawjson.Value("{}")):
		return fmt.Errorf("this %s has no arguments, so a grant could not tell it from any other of its name", review.Action.Kind)
	case a.Frozen:
		return errors.New("it is under a freeze")
	case review.EditedBy != "":
		return errors.New("it has been edited")
	case !slices.Contains(review.Allowed(), Approve):
		return errors.New("it cannot be approved as it is")
	case requirement.Quorum > 1:
		return fmt.Errorf("it takes %d people, and a grant is one person's word", requirement.Quorum)
	case requirement.grantLimit() != nil:
		return nil
	case requirement.Note != "":
		return errors.New("the policy needs a person for each such call; its note says why")
	}
	return fmt.Errorf("the rule %s allows none; an admin can add `grants: 8h` to it", problem.Quote(requirement.Rule))
}

// offer is what a person could grant with one action.
type offer struct {
	grant.Offer
	pattern grant.Pattern
}

// offerTo says what a person could grant with an open action, or else why nothing. shown is its arguments as they see them.
func (a *Approval) offerTo(person Person, position int, review Review, shown rawjson.Value, read ReadCall) (offer, error) {
	if err := a.checkGrantable(position, review); err != nil {
		return offer{}, err
	}
	requirement := a.requirementOf(position)
	if a.eligibility(person, []Requirement{requirement}) == nil {
		return offer{}, errors.New("you could not have approved it when it was asked")
	}
	action := review.Action
	labelled := ""
	if a.labelsHash() != "" {
		labelled = ", under the same labels"
	}
	made := offer{Offer: grant.Offer{
		Same:    fmt.Sprintf("calls of %s with the same arguments%s", problem.Quote(action.Name), labelled),
		Longest: time.Duration(requirement.grantLimit().Seconds) * time.Second,
	}}
	pattern, err := widenUnmasked(action, shown, read)
	if err != nil {
		made.WhyNotSimilar = err.Error()
		return made, nil
	}
	made.pattern = pattern
	made.Similar = pattern.Describe(action.Name) + labelled
	return made, nil
}

// widenUnmasked returns a pattern only if the masked call would be described alike, so that its words show nothing masked.
func widenUnmasked(action Action, shown rawjson.Value, read ReadCall) (grant.Pattern, error) {
	pattern, err := read(action.Name, action.Args).Widen()
	if bytes.Equal(shown, action.Args) {
		return pattern, err
	}
	asShown, shownErr := read(action.Name, shown).Widen()
	if err != nil || shownErr != nil || asShown.Describe(action.Name) != pattern.Describe(action.Name) {
		return grant.Pattern{}, errors.New("nothing wider can be stated while its arguments are masked")
	}
	return pattern, nil
}

// offersTo returns a View's Offers and WhyNoOffer.
func (a *Approval) offersTo(person Person, reviews []Review, shown []Action, read ReadCall) (offers []*grant.Offer, whyNot map[int]string) {
	offers = make([]*grant.Offer, len(reviews))
	whyNot = map[int]string{}
	offered := false
	for i, review := range reviews {
		if !a.CanDecide(person, review) {
			continue
		}
		made, err := a.offerTo(person, i, review, shown[i].Args, read)
		if err != nil {
			whyNot[i] = err.Error()
			continue
		}
		offers[i] = &made.Offer
		offered = true
	}
	if !offered {
		return nil, whyNot
	}
	return offers, whyNot
}
