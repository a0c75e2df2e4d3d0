package approval_test

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

// escalating tells desk, reminds after an hour, adds finance and tells pager after two, and reminds again after three.
func escalating(quorum int) approval.Requirement {
	rule := review(quorum, "support")
	rule.Notify = []string{"desk"}
	rule.EscalationSchedule = []approval.EscalationStep{
		{After: 3600},
		{After: 2 * 3600, Escalates: true, Reviewers: []string{"finance"}, Notify: []string{"pager"}},
		{After: 3 * 3600},
	}
	return rule
}

// atHour takes the steps that are due so many hours after the agent asked.
func atHour(hours time.Duration) step {
	return func(a *approval.Approval) (approval.Change, error) {
		later := *a
		later.AsOf = a.CreatedAt.Add(hours * time.Hour)
		return later.TakeDueSteps(), nil
	}
}

func nextStepAtHour(hours time.Duration) check {
	return func(t *testing.T, end *ending) {
		same(t, "the next step", end.NextStepAt(), new(end.CreatedAt.Add(hours*time.Hour)))
	}
}

func TestRemindersAndEscalation(t *testing.T) {
	noMoreSteps := is("the next step", (*approval.Approval).NextStepAt, nil)
	remindingLarge := large()
	remindingLarge.EscalationSchedule = []approval.EscalationStep{{After: 3600}}
	lee := approval.Person{Name: "lee", Groups: []string{"legal"}}
	supportOrLegal := review(2, "support", "legal")
	supportOrLegal.Rule = "contracts"
	editsIntoLegal := editsMatch(supportOrLegal).votes(ann, editAmount(1))
	run(t, []scenario{
		{"nothing happens early", refunds(escalating(1)), steps{clockReads(time.Hour - time.Second), dueStepsAreTaken},
			want{changesNothing(), nextStepAtHour(1)}},
		{"a reminder goes to those who were told", refunds(escalating(1)), steps{atHour(1)},
			want{records(approval.EventReminded), tells("desk"), version(1), nextStepAtHour(2)}},
		{"each step happens once", refunds(escalating(1)), steps{atHour(1), atHour(1)}, want{changesNothing()}},
		{"an escalation tells its own channels", refunds(escalating(1)), steps{atHour(1), atHour(2)},
			want{records(approval.EventEscalated), tells("pager"), eventHas("reviewers", `["finance"]`)}},
		{"which later reminders include", refunds(escalating(1)), steps{atHour(2), atHour(3)},
			want{records(approval.EventReminded), tells("desk", "pager"), noMoreSteps}},
		{"steps that fell due in an outage are taken together", refunds(escalating(1)), steps{atHour(9)},
			want{records(approval.EventEscalated), tells("desk", "pager"), noMoreSteps}},
		{"its reviewers may not decide before it", refunds(escalating(1)), steps{atHour(1), votes(fay, approve)},
			want{refused(problem.NotEligible)}},
		{"and may from then on", refunds(escalating(1)), steps{atHour(2), votes(fay, approve)}, want{decided(approve)}},
		{"as may the first ones", refunds(escalating(1)), steps{atHour(2), votes(ann, approve)}, want{decided(approve)}},
		{"it does not lower the quorum", refunds(escalating(2)), steps{atHour(2), votes(fay, approve)}, want{stillNeeds(1)}},
		{"or void earlier votes", refunds(escalating(2)), steps{votes(ann, approve), atHour(2), votes(fay, approve)},
			want{decidedBy("ann", "fay")}},
		{"or lift the ban on self-review", ownedBy("fay", refunds(escalating(1))), steps{atHour(2), votes(fay, approve)},
			want{refused(problem.SelfReview)}},
		{"or widen another action's rule", refunds(escalating(1), review(1, "support")),
			steps{atHour(2), votes(fay, approve, approve)}, want{refused(problem.NotEligible)}},
		{"or a rule that an edit brought in", refunds(escalating(2)), steps{editsIntoLegal, atHour(2), votes(fay, approve)},
			want{stillNeeds(0, 1)}},
		{"which, if it asked for nobody new at first, gives nobody new a say", refunds(escalating(2)),
			steps{editsIntoLegal, atHour(2), votes(lee, reject)}, want{refused(problem.NotEligible)}},
		{"a rule for anybody stays for anybody", refunds(changed(escalating(1), func(r *approval.Requirement) { r.Reviewers = nil })),
			steps{atHour(2), votes(zed, approve)}, want{decided(approve)}},
		{"a rule's steps stop once it has its votes", refunds(escalating(1), review(1, "finance")),
			steps{votes(ann, approve, pass), atHour(9)}, want{changesNothing(), noMoreSteps}},
		{"or the approval closes", refunds(escalating(1)), steps{cancels("billing", ""), atHour(9)}, want{changesNothing(), noMoreSteps}},
		{"the steps of a rule that an edit brought in count from the edit", refunds(review(1, "support")),
			steps{clockReads(5 * time.Hour), editsMatch(remindingLarge).votes(ann, editAmount(90_000))}, want{nextStepAtHour(6)}},
		{"the next escalation is known in advance", refunds(escalating(1)), nil, want{func(t *testing.T, end *ending) {
			same(t, "the escalation", end.NextEscalation(), &approval.Escalation{At: end.CreatedAt.Add(2 * time.Hour), Groups: []string{"finance"}})
		}}},
		{"there is none if the deadline comes first", refunds(within(90*time.Minute, escalating(1))), nil,
			want{is("the escalation", (*approval.Approval).NextEscalation, nil)}},
	})
}

func TestWhoIsToldOfANewApproval(t *testing.T) {
	created := func(a *approval.Approval) (approval.Change, error) {
		stored := *a
		stored.Revision++
		return approval.Change{From: a, To: &stored, Event: approval.EventCreated, Details: a.CreationDetails(nil)}, nil
	}
	run(t, []scenario{
		{"with no policy, the default channels", ask(refund()), steps{created}, want{tells("default")}},
		{"so too under a rule that names none", refunds(review(1)), steps{created}, want{tells("default")}},
		{"a rule's channels take their place", refunds(large()), steps{created}, want{tells("cfo")}},
		{"a batch tells the channels of all its rules", refunds(large(), review(1)), steps{created}, want{tells("cfo", "default")}},
		{"nobody is told of what rules settle", refunds(allow(), deny()), steps{created}, want{tells()}},
	})
}

func TestWhatSlackMayShow(t *testing.T) {
	inSlack := changed(large(), func(r *approval.Requirement) { r.DecideInSlack = true })
	decidable := func(decidable bool) check { return is("decidable", (*approval.Approval).DecidableInSlack, decidable) }
	meantFor := func(channel string, isDefault, meant bool) check {
		return is("meant for "+channel, func(a *approval.Approval) bool { return a.MeantFor(channel, isDefault) }, meant)
	}
	run(t, []scenario{
		{"by default, no arguments and no buttons", ask(refund()), nil,
			want{decidable(false), meantFor("any", true, true), meantFor("any", false, false)}},
		{"a rule opts in, for its own channels", refunds(inSlack), nil,
			want{decidable(true), meantFor("cfo", false, true), meantFor("any", true, false)}},
		{"every open action's rule must", refunds(inSlack, review(1)), nil, want{decidable(false), meantFor("cfo", false, false)}},
		{"a settled action does not count", refunds(inSlack, review(1, "support")), steps{votes(ann, pass, approve)}, want{decidable(true)}},
		{"a closed approval shows nothing", refunds(inSlack), steps{expires}, want{decidable(false)}},
	})
}
