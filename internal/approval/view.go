package approval

import (
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// View is an approval as one viewer may see it. Its own agent is not shown a result that people have
// yet to release or what a budget has spent, and nobody else is shown a value that the policy masks.
//
// Whatever draws an approval, as JSON, a page or a message, takes a View. Only the methods in this file
// make one, so there is no way to show an approval without saying to whom.
type View struct {
	*shown

	// MaskedKinds has, by action and JSON pointer, the kind of each masked argument that is not a string.
	MaskedKinds map[int]map[string]rawjson.Kind
	// OpenToCaller says, in a view for one person, which actions they may vote on.
	OpenToCaller []bool
	// Offers has, in a view for one person, what they could grant with each action, or nil. It is nil if that is nothing.
	Offers []*grant.Offer
	// WhyNoOffer has the reason for each action that they may vote on and that has no offer.
	WhyNoOffer map[int]string
	// GrantsGiven hides the approval's own, since an agent is not told how far a grant would let it go.
	GrantsGiven []grant.Given
}

// shown lends a View the approval's fields and methods, under a name that other packages cannot set.
type shown = Approval

// Redacted reports that some values are masked. Such a view has no digest and no resume.
func (v *View) Redacted() bool { return v.redacted }

// ForAgent is the view of the agent that asked.
func (a *Approval) ForAgent() *View {
	return &View{shown: a.withoutUnreleasedResults().withoutSpent()}
}

// ForOthers is the view of anybody but that agent: a person, or a channel that people read.
func (a *Approval) ForOthers() *View {
	view := &View{shown: a.masked(), GrantsGiven: a.GrantsGiven}
	if view.redacted {
		view.MaskedKinds = maskedKinds(a, view.shown)
	}
	return view
}

// ForReviewer is ForOthers, with what this person may vote on, and grant.
func (a *Approval) ForReviewer(person Person, read ReadCall) *View {
	view := a.ForOthers()
	if a.Status != Pending {
		return view
	}
	reviews := a.Reviews()
	view.Offers, view.WhyNoOffer = a.offersTo(person, reviews, view.Actions, read)
	if a.PolicyVersion != 0 {
		for _, review := range reviews {
			view.OpenToCaller = append(view.OpenToCaller, a.CanDecide(person, review))
		}
	}
	return view
}

// ForSharedEndpoint is the view of a receiver that may be the agent's or somebody else's, so it lacks what either may not see.
func (a *Approval) ForSharedEndpoint() *View {
	return &View{shown: a.masked().withoutUnreleasedResults().withoutSpent()}
}
