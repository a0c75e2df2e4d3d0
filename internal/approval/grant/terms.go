package grant

import (
	"cmp"
	"fmt"
	"time"

	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Terms are what a person asks for with a ballot. Each zero field stands for its default, which is the narrowest
// cover and scope, DefaultLifetime or the rule's limit if that is shorter, and any number of uses.
type Terms struct {
	Covers  Covers `json:"covers"`
	Scope   Scope  `json:"scope"`
	Seconds int    `json:"seconds"`
	Uses    int    `json:"uses,omitempty"`
	// Waiting has the grant settle the requests that it covers and that are already waiting.
	Waiting bool `json:"waiting,omitempty"`
}

// Offer is what a person may grant along with approving one action.
type Offer struct {
	// Same and Similar each complete "Allow the agent to make …". Similar is empty where nothing can be
	// widened safely, and WhyNotSimilar then says why.
	Same, Similar string
	WhyNotSimilar string
	// Longest is the most that the rule allows.
	Longest time.Duration
}

// Complete checks the terms against an offer, and fills in their defaults.
func (t Terms) Complete(offer Offer) (Terms, error) {
	longest := int(offer.Longest / time.Second)
	t.Covers = cmp.Or(t.Covers, Same)
	t.Scope = cmp.Or(t.Scope, Thread)
	t.Seconds = cmp.Or(t.Seconds, min(int(DefaultLifetime/time.Second), longest))

	var faults problem.Faults
	switch {
	case t.Covers != Same && t.Covers != Similar:
		faults.Add("/grant/covers", `must be "same" or "similar"`)
	case t.Covers == Similar && offer.Similar == "":
		faults.Add("/grant/covers", `cannot be "similar", since %s; "same" is offered`, offer.WhyNotSimilar)
	}
	if t.Scope != Thread && t.Scope != Agent {
		faults.Add("/grant/scope", `must be "thread" or "agent"`)
	}
	if t.Seconds < 1 || t.Seconds > longest {
		faults.Add("/grant/seconds", "must be from 1 to %d, since a grant for this call lasts %s at most", longest, duration.Format(offer.Longest))
	}
	if t.Uses < 0 || t.Uses > MaxUses {
		faults.Add("/grant/uses", "must be from 1 to %d", MaxUses)
	}
	return t, faults.Err()
}

// LedTo reports whether asking for these terms could have given the complete ones.
func (t Terms) LedTo(complete Terms) bool {
	return cmp.Or(t.Covers, Same) == complete.Covers && cmp.Or(t.Scope, Thread) == complete.Scope &&
		cmp.Or(t.Seconds, complete.Seconds) == complete.Seconds && t.Uses == complete.Uses
}

// Lifetime is how long complete terms last.
func (t Terms) Lifetime() time.Duration { return time.Duration(t.Seconds) * time.Second }

// Sentence says all that a grant on complete terms allows.
func (t Terms) Sentence(agent string, offer Offer) string {
	calls := offer.Same
	if t.Covers == Similar {
		calls = offer.Similar
	}
	where := "this thread"
	if t.Scope == Agent {
		where = "any thread"
	}
	times := ""
	switch {
	case t.Uses == 1:
		times = ", once"
	case t.Uses > 1:
		times = fmt.Sprintf(", up to %d times", t.Uses)
	}
	return fmt.Sprintf("Allow %s to make %s, in %s, for %s%s.", problem.Quote(agent), calls, where, duration.Format(t.Lifetime()), times)
}

// Given is the record of a grant that is kept with its approval, and so is covered by the audit log's hashes.
type Given struct {
	ID       string `json:"id"`
	Action   int    `json:"action"`
	By       string `json:"by"`
	Terms    Terms  `json:"terms"`
	Sentence string `json:"sentence"`
}
