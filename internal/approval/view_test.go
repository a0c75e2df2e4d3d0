package approval_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const card = "4111-0001"

// masking asks for an action whose card is masked, and is copied into its description.
func masking(action approval.Action, rule approval.Requirement) *approval.Approval {
	action.Args = rawjson.Value(`{"card":"` + card + `","amount":4200}`)
	action.Description += "Refund to " + card
	rule.Redact = []string{"/card"}
	return under(ask(action), rule)
}

func charge(rule approval.Requirement) *approval.Approval { return masking(refund(), rule) }

type viewers struct{ agent, anyAgent, people bool }

var (
	everybody  = viewers{agent: true, anyAgent: true, people: true}
	onlyAgent  = viewers{agent: true}
	onlyPeople = viewers{people: true}
)

// seenBy looks for text in every field of each view.
func seenBy(text string, viewers viewers) check {
	return func(t *testing.T, end *ending) {
		shows := func(view *approval.View) bool { return strings.Contains(string(encode(t, view)), text) }
		same(t, "ForAgent shows "+text, shows(end.ForAgent()), viewers.agent)
		same(t, "ForSharedEndpoint shows "+text, shows(end.ForSharedEndpoint()), viewers.anyAgent)
		same(t, "ForOthers shows "+text, shows(end.ForOthers()), viewers.people)
		same(t, "ForReviewer shows "+text, shows(end.ForReviewer(ann, readCall)), viewers.people)
	}
}

func TestWhoSeesAMaskedValue(t *testing.T) {
	secret := seenBy(card, onlyAgent)
	resumeOnlyForAgent := func(t *testing.T, end *ending) {
		same(t, "the agent's resume", end.ForAgent().ResumeDecisions(), []approval.Decision{approve})
		for _, view := range []*approval.View{end.ForOthers(), end.ForReviewer(ann, readCall), end.ForSharedEndpoint()} {
			same(t, "redacted", view.Redacted(), true)
			same(t, "the resume", view.ResumeDecisions(), nil)
		}
	}
	named := charge(review(1))
	named.ThreadID = "refund-" + card
	named.Labels = map[string]string{"team": "billing"}
	maskedAmount := refunds(changed(review(1), func(r *approval.Requirement) { r.Redact = []string{"/amount"} }))
	repeatedSecret := ask(refund())
	repeatedSecret.Earlier = []approval.EarlierAsk{
		{HasSecrets: true, Decision: edit(`{"card":"` + card + `"}`), MaskedDecision: edit(`{"card":"[redacted]"}`)},
	}
	run(t, []scenario{
		{"with no mask, everybody sees the arguments and the digest", refunds(review(1)), nil,
			want{seenBy("A-1", everybody), seenBy("sha256:1", everybody)}},
		{"a mask that finds nothing hides nothing", refunds(changed(review(1), func(r *approval.Requirement) { r.Redact = []string{"/card"} })), nil,
			want{seenBy("sha256:1", everybody), is("it has secrets", (*approval.Approval).HasSecrets, false)}},
		{"only the agent sees a masked value and its copies", charge(review(1)), nil, want{secret, seenBy("4200", everybody)}},
		{"the digest would confirm a guess", charge(review(1)), nil, want{seenBy("sha256:1", onlyAgent)}},
		{"a masked view has no resume", charge(review(1)), steps{votes(ann, approve)}, want{secret, resumeOnlyForAgent}},
		{"a copy in an id is masked", named, nil,
			want{secret, is("the masked names", (*approval.Approval).MaskedNames, []string{named.ThreadID})}},
		{"so is one in an outcome", charge(review(1)),
			steps{votes(ann, approve), claims("h1"), reports("h1", approval.Report{Status: approval.Failed, Detail: "Declined: " + card})},
			want{secret}},
		{"and in the agent's reason for cancelling", charge(review(1)), steps{cancels("billing", "Bad card "+card)}, want{secret}},
		{"and in an earlier ask that had masks of its own", repeatedSecret, nil, want{secret}},
		{"what a person writes is shown as typed, so that a guess learns nothing", charge(review(1)),
			steps{cancels("ann", "Is it "+card+"?")}, want{seenBy("Is it "+card, everybody)}},
		{"a value that an edit keeps stays masked", charge(review(1)), steps{votes(ann, edit(`{"card":"[redacted]","amount":1}`))},
			want{secret}},
		{"one that an edit types is masked too", charge(review(1)), steps{votes(ann, edit(`{"card":"5555-0002"}`))},
			want{seenBy("5555-0002", onlyAgent)}},
		{"a form is told a masked value's type", maskedAmount, nil, want{func(t *testing.T, end *ending) {
			same(t, "the kinds", end.ForOthers().MaskedKinds[0], map[string]rawjson.Kind{"/amount": rawjson.Number})
		}}},
	})
}

func TestEditingMaskedValues(t *testing.T) {
	runsWith := func(args string) check {
		return func(t *testing.T, end *ending) {
			same(t, "it may run", end.MayRun(0), true)
			sameJSON(t, "the final arguments", end.FinalArgs(0), args)
		}
	}
	keepsCard := edit(`{"card":"[redacted]","amount":1}`)
	unseen := want{invalid("/decisions/0/edited_action/args")}
	withOptions := changed(refund(), func(a *approval.Action) { a.Options = rawjson.Value(`["use ` + card + `","none"]`) })
	withRoutes := changed(breakpoint(), func(a *approval.Action) { a.Routes = []string{"pay " + card, "stop"} })
	withSchema := changed(refund(), func(a *approval.Action) {
		a.ArgsSchema = rawjson.Value(`{"properties":{"card":{"enum":["` + card + `"]},"amount":{"maximum":5000}}}`)
	})
	run(t, []scenario{
		{"a mask that is left as it is keeps the value", charge(review(1)), steps{votes(ann, keepsCard)},
			want{runsWith(`{"card":"` + card + `","amount":1}`)}},
		{"one who decides alone may type over it", charge(review(1)), steps{votes(ann, edit(`{"card":"5555-0002"}`))},
			want{runsWith(`{"card":"5555-0002"}`)}},
		{"the mask's own text is no value", charge(review(1)), steps{votes(ann, edit(`{"card":"[redacted]","amount":"[redacted]"}`))},
			want{invalid("/decisions/0/edited_action/args/amount")}},
		{"under a quorum, an edit may keep a masked value", charge(review(2)), steps{votes(ann, keepsCard), votes(bob, approve)},
			want{runsWith(`{"card":"` + card + `","amount":1}`)}},
		{"or remove it", charge(review(2)), steps{votes(ann, edit(`{"amount":1}`)), votes(bob, approve)}, want{runsWith(`{"amount":1}`)}},
		{"but not type over it, which the others could not see", charge(review(2)),
			steps{votes(ann, edit(`{"card":"5555-0002","amount":4200}`))}, unseen},
		{"a right guess gets the same reply as a wrong one", charge(review(2)),
			steps{votes(ann, edit(`{"card":"`+card+`","amount":4200}`))}, unseen},
		{"and is no repeat of an edit that kept the value", charge(review(1)),
			steps{votes(ann, keepsCard), votes(ann, edit(`{"card":"`+card+`","amount":1}`))}, want{refused(problem.AlreadyClosed)}},
		{"an option is chosen as it is shown", masking(withOptions, review(1)), steps{votes(ann, respond("use [redacted]"))},
			want{decided(answer(`"use ` + card + `"`)), seenBy(card, onlyAgent)}},
		{"and not by a guess", masking(withOptions, review(1)), steps{votes(ann, respond("use "+card))}, want{invalid("/decisions/0/message")}},
		{"so is a route", masking(withRoutes, review(1)), steps{votes(ann, via("pay [redacted]", approve))},
			want{decided(via("pay "+card, approve)), seenBy(card, onlyAgent)}},
		{"a kept value satisfies the schema that lists it", masking(withSchema, review(1)), steps{votes(ann, keepsCard)},
			want{status(approval.Decided)}},
		{"but cannot be typed", masking(withSchema, review(1)), steps{votes(ann, edit(`{"card":"`+card+`","amount":1}`))}, unseen},
		{"the rest of the schema still holds", masking(withSchema, review(1)),
			steps{votes(ann, edit(`{"card":"[redacted]","amount":5001}`))}, unseen},
	})
}

func TestWhoSeesAResult(t *testing.T) {
	const result, replacement = "Zoë", "a customer"
	replace := editResult(`"paid to a customer"`)
	hidden := want{seenBy(result, onlyPeople)}
	bothHidden := want{seenBy(result, onlyPeople), seenBy(replacement, onlyPeople)}
	afterNode := changed(refundResult(), func(a *approval.Action) { a.Kind = approval.KindNode })
	run(t, []scenario{
		{"only people, while it is pending", ask(refundResult()), nil, hidden},
		{"whatever the votes so far", under(ask(refundResult()), review(2)), steps{votes(ann, replace)}, bothHidden},
		{"accepting it releases it", ask(refundResult()), steps{votes(ann, approve)}, want{seenBy(result, everybody)}},
		{"so does a rule", under(ask(refundResult()), allow()), steps{rulesSettle}, want{seenBy(result, everybody)}},
		{"replacing it releases only the replacement", ask(refundResult()), steps{votes(ann, replace)},
			want{seenBy(result, onlyPeople), seenBy(replacement, everybody)}},
		{"rejecting it releases nothing", ask(refundResult()), steps{votes(ann, reject)}, hidden},
		{"not even a replacement that was proposed first", under(ask(refundResult()), review(2)),
			steps{votes(ann, replace), votes(bob, reject)}, bothHidden},
		{"nor does responding", under(ask(refundResult()), review(2)),
			steps{votes(ann, replace), votes(ann, respond("Done")), votes(bob, respond("Done"))}, bothHidden},
		{"a replacement that was itself replaced stays hidden", under(ask(refundResult()), review(2)),
			steps{votes(ann, replace), votes(bob, editResult(`"all done"`)), votes(ann, approve)},
			want{seenBy(replacement, onlyPeople), seenBy("all done", everybody)}},
		{"each result of a batch is released by its own decision", ask(refundResult(), refund()), steps{votes(ann, reject, approve)}, hidden},
		{"expiry releases nothing", ask(refundResult()), steps{expires}, hidden},
		{"revoking hides it again", ask(refundResult()), steps{votes(ann, replace), revokes("bob", "")}, bothHidden},
		{"so does going stale", ask(refundResult()), steps{votes(ann, approve), goesStale}, hidden},
		{"a freeze", ask(refundResult()), steps{votes(ann, replace), isFrozen}, bothHidden},
		{"and asking again", ask(refundResult()), steps{votes(ann, approve), isSuperseded}, hidden},
		{"but not after the claim", ask(refundResult()), steps{votes(ann, approve), claims("h1"), isFrozen}, want{seenBy(result, everybody)}},
		{"a replacement is withheld as it was typed, too", masking(refundResult(), review(2)), steps{votes(ann, replace)}, bothHidden},
		{"a breakpoint's result is always shown", ask(afterNode), nil, want{seenBy(result, everybody)}},
		{"a receiver that may be anybody's gets neither a result nor a masked value", masking(refundResult(), review(1)), nil,
			want{seenBy(result, onlyPeople), seenBy(card, onlyAgent)}},
	})
}

func TestAReviewerIsShownWhatTheyMayVoteOn(t *testing.T) {
	openTo := func(person approval.Person, open ...bool) check {
		return is("open to "+person.Name, func(a *approval.Approval) []bool { return a.ForReviewer(person, readCall).OpenToCaller }, open)
	}
	run(t, []scenario{
		{"their own groups' actions", refunds(review(1, "support"), review(1, "finance"), allow()), nil,
			want{openTo(ann, true, false, false), openTo(kim, true, true, false)}},
		{"until those are settled", refunds(review(1, "support"), review(1, "finance")), steps{votes(ann, approve, pass)},
			want{openTo(kim, false, true)}},
		{"never their own request", ownedBy("ann", refunds(review(1))), nil, want{openTo(ann, false), openTo(bob, true)}},
		{"and nothing once it is closed", refunds(review(1)), steps{expires}, want{openTo(ann)}},
	})
}
