package client

import (
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

// describeOffer says what the reader could grant by approving an action.
func describeOffer(page *sheet, a *approvald.Approval, index int) {
	offer, offered := offerFor(a, index)
	if !offered {
		return
	}
	page.field("Can grant", "later calls, for up to "+duration.Format(time.Duration(offer.MaxSeconds)*time.Second))
	page.prose("Same", offer.Same)
	if offer.Similar == "" {
		page.prose("Similar", "not offered, since "+offer.WhyNotSimilar)
		return
	}
	page.prose("Similar", offer.Similar)
}

func describeGivenGrants(page *sheet, a *approvald.Approval) {
	for _, given := range a.Grants {
		page.field("Grant given", given.ID+", by "+given.By)
		page.prose("Terms", given.Sentence)
	}
}

func grantUses(a *approvald.Approval) []grant.Use {
	uses := make([]grant.Use, len(a.GrantUses))
	for i, use := range a.GrantUses {
		uses[i] = grant.Use{Action: use.Action, GrantID: use.GrantID, GivenBy: use.GivenBy}
	}
	return uses
}

// withGivers lists deciders as the API names them, except that a grant is named with its giver and its id.
func withGivers(deciders []string, uses []grant.Use) string {
	names := slices.Clone(deciders)
	for i, decider := range deciders {
		if id, isGrant := wording.GrantOf(decider); isGrant {
			names[i] = wording.NamesWithGivers([]string{decider}, uses) + " (" + id + ")"
		}
	}
	return join(names)
}
