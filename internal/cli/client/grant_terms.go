package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/problem"
	approvald "github.com/approvald/approvald/sdk/go"
)

// grantDraft is the grants that a ballot would give, worked out from the approval's offers before it is
// sent. Its sentences come from the code that the service stores its own with, so they are the same.
type grantDraft struct {
	approval *approvald.Approval
	// offers has one for each action that the ballot approves.
	offers []approvald.GrantOffer
}

func draftGrants(a *approvald.Approval, votes []approvald.DecisionType) (grantDraft, error) {
	draft := grantDraft{approval: a}
	for index, vote := range votes {
		if vote != approvald.Approve {
			continue
		}
		offer, offered := offerFor(a, index)
		if !offered {
			return draft, noOffer(a, index)
		}
		draft.offers = append(draft.offers, offer)
	}
	if draft.offers == nil {
		return draft, errors.New("a grant goes only with approve")
	}
	return draft, nil
}

func offerFor(a *approvald.Approval, index int) (offer approvald.GrantOffer, offered bool) {
	at := slices.IndexFunc(a.GrantOffers, func(offer approvald.GrantOffer) bool { return offer.Action == index })
	if at < 0 {
		return offer, false
	}
	return a.GrantOffers[at], true
}

func noOffer(a *approvald.Approval, index int) error {
	if a.Frozen {
		return fmt.Errorf("%s is frozen, so it cannot be approved until the thaw", a.ID)
	}
	// Without a policy the service does not say who may decide, and has no reason for somebody who may not.
	reason := "it is not yours to decide"
	for _, refusal := range a.GrantsNotOffered {
		if refusal.Action == index {
			reason = refusal.Reason
		}
	}
	return fmt.Errorf("nothing was approved, since no grant can be given with action %d: %s", index+1, reason)
}

// longest is the limit for all of a ballot's grants, which end together.
func (d grantDraft) longest() time.Duration {
	least := slices.MinFunc(d.offers, func(x, y approvald.GrantOffer) int { return cmp.Compare(x.MaxSeconds, y.MaxSeconds) })
	return time.Duration(least.MaxSeconds) * time.Second
}

func (d grantDraft) offerOf(offer approvald.GrantOffer) grant.Offer {
	return grant.Offer{Same: offer.Same, Similar: offer.Similar, WhyNotSimilar: offer.WhyNotSimilar, Longest: d.longest()}
}

// complete checks terms against every offer, and fills in their defaults.
func (d grantDraft) complete(asked grant.Terms) (terms grant.Terms, err error) {
	for _, offer := range d.offers {
		if terms, err = asked.Complete(d.offerOf(offer)); err != nil {
			return terms, err
		}
	}
	return terms, nil
}

// describe says all that the grants allow, on complete terms.
func (d grantDraft) describe(page *sheet, terms grant.Terms) {
	for _, offer := range d.offers {
		label := "Grant"
		if len(d.approval.ActionRequests) > 1 {
			label = fmt.Sprintf("Grant with action %d", offer.Action+1)
		}
		page.prose(label, terms.Sentence(d.approval.Agent, d.offerOf(offer)))
	}
	if terms.Waiting {
		page.line("Such requests that are already waiting are approved too.")
	}
}

func requestOf(terms grant.Terms) *approvald.GrantTerms {
	return &approvald.GrantTerms{
		Covers: string(terms.Covers), Scope: string(terms.Scope), Seconds: terms.Seconds, Uses: terms.Uses, Waiting: terms.Waiting,
	}
}

// renameTerms puts the faults that complete found in the words of the place where the terms were given.
// names has those words, by the term's key.
func renameTerms(err error, names map[string]string) error {
	invalid, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	faults := make([]string, len(invalid.Fields))
	for i, field := range invalid.Fields {
		faults[i] = names[strings.TrimPrefix(field.Pointer, "/grant/")] + " " + field.Detail
	}
	return errors.New(strings.Join(faults, "; "))
}
