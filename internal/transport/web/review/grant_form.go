package review

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

// grantForm is "stop asking me for this". There is one for the whole ballot, since its terms go with
// every action that is approved.
type grantForm struct {
	// Same and Similar have what each would cover, and WhyNotSimilar the reasons where an action has no similar.
	Same, Similar, WhyNotSimilar []string
	// Without has the reason for each tool that the person may approve, but not with a grant.
	Without   []string
	Lifetimes []lifetime

	// The rest is what was posted, or else the defaults.
	Wanted, Waiting              bool
	Covers, Scope, Seconds, Uses string
	Faults                       []string

	// longest is the least of the offers' limits.
	longest time.Duration
}

type lifetime struct{ Seconds, Label string }

// newGrantForm returns nil where nothing is offered.
func newGrantForm(a *approval.View, cards []*card) *grantForm {
	f := new(grantForm)
	for _, c := range cards {
		switch {
		case !c.Offers(approval.Approve):
		case c.grantOffer == nil:
			f.Without = appendOnce(f.Without, wording.Sentence("none can be given for "+problem.Quote(c.Action.Name)+": "+a.WhyNoOffer[c.Index]))
		default:
			f.addOffer(c.Action.Name, *c.grantOffer)
		}
	}
	if f.Same == nil {
		return nil
	}
	defaults, _ := grant.Terms{}.Complete(grant.Offer{Longest: f.longest}) // Every offer takes the defaults.
	f.Covers = string(defaults.Covers)
	f.Scope = string(defaults.Scope)
	f.Seconds = strconv.Itoa(defaults.Seconds)
	f.Lifetimes = lifetimesUpTo(f.longest)
	return f
}

func (f *grantForm) addOffer(tool string, offer grant.Offer) {
	f.longest = min(offer.Longest, cmp.Or(f.longest, offer.Longest))
	f.Same = appendOnce(f.Same, wording.Sentence(offer.Same))
	if offer.Similar != "" {
		f.Similar = appendOnce(f.Similar, wording.Sentence(offer.Similar))
	} else {
		f.WhyNotSimilar = appendOnce(f.WhyNotSimilar, wording.Sentence("not offered for "+problem.Quote(tool)+", since "+offer.WhyNotSimilar))
	}
}

func appendOnce(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func lifetimesUpTo(longest time.Duration) (lifetimes []lifetime) {
	usual := []time.Duration{15 * time.Minute, grant.DefaultLifetime, 4 * time.Hour, 8 * time.Hour}
	shorter := slices.DeleteFunc(usual, func(length time.Duration) bool { return length >= longest })
	for _, length := range append(shorter, longest) {
		lifetimes = append(lifetimes, lifetime{strconv.Itoa(int(length / time.Second)), labelOfLifetime(length)})
	}
	return lifetimes
}

func labelOfLifetime(length time.Duration) string {
	switch {
	case length%time.Hour == 0:
		return wording.Count(int(length/time.Hour), "hour", "hours")
	case length%time.Minute == 0:
		return wording.Count(int(length/time.Minute), "minute", "minutes")
	}
	return duration.Format(length)
}

func (f *grantForm) fill(req *site.Request) {
	f.Wanted = wantsGrant(req)
	f.Waiting = req.Posted("grant-waiting") != ""
	f.Covers = cmp.Or(req.Posted("grant-covers"), f.Covers)
	f.Scope = cmp.Or(req.Posted("grant-scope"), f.Scope)
	f.Seconds = cmp.Or(req.Posted("grant-seconds"), f.Seconds)
	f.Uses = req.Typed("grant-uses")
}

func wantsGrant(req *site.Request) bool { return req.Posted("grant") != "" }

// terms reads a filled form. It refuses a zero, which in Terms would mean the default, or no limit at all.
func (f *grantForm) terms() *grant.Terms {
	seconds, err := strconv.Atoi(f.Seconds)
	if err != nil || seconds < 1 {
		f.Faults = append(f.Faults, "Choose how long the grant lasts.")
	}
	uses, err := strconv.Atoi(f.Uses)
	if f.Uses != "" && (err != nil || uses < 1 || uses > grant.MaxUses) {
		f.Faults = append(f.Faults, "Write the number of uses as a whole number from 1 to "+strconv.Itoa(grant.MaxUses)+", or leave it empty.")
	}
	return &grant.Terms{Covers: grant.Covers(f.Covers), Scope: grant.Scope(f.Scope), Seconds: seconds, Uses: uses, Waiting: f.Waiting}
}

// placeFaults takes those of the service's faults that are about the grant, and reports whether there were any.
func (f *grantForm) placeFaults(faults []problem.Field) bool {
	subjects := map[string]string{
		"/grant":         "a grant",
		"/grant/covers":  "what the grant covers",
		"/grant/scope":   "where the grant holds",
		"/grant/seconds": "the grant’s length, in seconds,",
	}
	for _, fault := range faults {
		if subject, known := subjects[fault.Pointer]; known {
			f.Faults = append(f.Faults, wording.Sentence(subject+" "+fault.Detail))
		}
	}
	return f.Faults != nil
}

// grantSentence is what approving the card with these terms would grant.
func (c *card) grantSentence(agent string, terms grant.Terms) (string, error) {
	if c.grantOffer == nil {
		return "", problem.At("/grant", "cannot be given for %s", problem.Quote(c.Action.Name))
	}
	complete, err := terms.Complete(*c.grantOffer)
	return complete.Sentence(agent, *c.grantOffer), err
}
