package approval_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

// states has the way to each state that a transition can find an approval in. Ann decides, and h1 claims.
func states() map[string]steps {
	approves := votes(ann, approve)
	return map[string]steps{
		"pending":             {},
		"decided":             {approves},
		"expired":             {expires},
		"cancelled":           {cancels("billing", "")},
		"superseded":          {isSuperseded},
		"revoked":             {approves, revokes("bob", "")},
		"stale":               {approves, goesStale},
		"claimed":             {approves, claims("h1")},
		"redeemed":            {approves, claims("h1"), redeems(0, "refund", refundArgs)},
		"reported":            {approves, claims("h1"), reports("h1", succeeded(0))},
		"revoked, claimed":    {approves, revokes("bob", ""), claims("h1")},
		"decided, superseded": {approves, isSuperseded},
		"claimed, superseded": {approves, claims("h1"), isSuperseded},
		"decided, erased":     {approves, isErased},
		"claimed, erased":     {approves, claims("h1"), isErased},
		"pending, frozen":     {isFrozen},
		"decided, frozen":     {approves, isFrozen},
		"claimed, frozen":     {approves, claims("h1"), isFrozen},
	}
}

// from names states. A nil one stands for all that the rows above it have left out.
type from []string

type transitionRule struct {
	rule string
	from from
	want want
}

// fromEveryState tries a transition from each state, both with and without a policy.
func fromEveryState(t *testing.T, transition step, rules []transitionRule) {
	untried := states()
	for _, r := range rules {
		if r.from == nil {
			r.from = slices.Sorted(maps.Keys(untried))
		}
		for _, state := range r.from {
			way, found := untried[state]
			if !found {
				t.Fatalf("the state %q is unknown, or has two rules", state)
			}
			delete(untried, state)
			way = append(way, transition)
			run(t, []scenario{
				{r.rule + "/" + state, ask(refund()), way, r.want},
				{r.rule + "/" + state + " under a policy", refunds(review(1)), way, r.want},
			})
		}
	}
	if len(untried) > 0 {
		t.Errorf("no rule covers %q", slices.Sorted(maps.Keys(untried)))
	}
}

func TestApprovingFromEveryState(t *testing.T) {
	fromEveryState(t, votes(ann, approve), []transitionRule{
		{"it closes a pending approval", from{"pending"},
			want{records(approval.EventDecided), decided(approve), decidedBy("ann"), barredByFreeze(true)}},
		{"nothing is approved under a freeze", from{"pending, frozen"}, want{refused(problem.Frozen)}},
		{"the same person may repeat a decision that still holds",
			from{"decided", "claimed", "redeemed", "reported", "decided, superseded", "claimed, superseded", "decided, frozen", "claimed, frozen"},
			want{changesNothing()}},
		{"it is too late otherwise", nil, want{refused(problem.AlreadyClosed)}},
	})
}

func TestRejectingFromEveryState(t *testing.T) {
	fromEveryState(t, votes(bob, reject), []transitionRule{
		{"it closes a pending approval, even under a freeze", from{"pending", "pending, frozen"},
			want{records(approval.EventDecided), decided(reject), decidedBy("bob"), barredByFreeze(false)}},
		{"it is too late otherwise", nil, want{refused(problem.AlreadyClosed)}},
	})
}

func TestCancellingFromEveryState(t *testing.T) {
	cancelledBy := func(a *approval.Approval) string { return a.CancelledBy }
	fromEveryState(t, cancels("bob", "Wrong order"), []transitionRule{
		{"it closes a pending approval, even under a freeze", from{"pending", "pending, frozen"},
			want{records(approval.EventCancelled), status(approval.Cancelled), is("cancelled by", cancelledBy, "bob"), barredByFreeze(false)}},
		{"the first cancellation stands", from{"cancelled"}, want{changesNothing(), is("cancelled by", cancelledBy, "billing")}},
		{"it is too late otherwise", nil, want{refused(problem.AlreadyClosed)}},
	})
}

func TestRevokingFromEveryState(t *testing.T) {
	revokedBy := func(a *approval.Approval) string { return a.RevokedBy }
	fromEveryState(t, revokes("fay", "A mistake"), []transitionRule{
		{"it withdraws an unclaimed decision, even under a freeze", from{"decided", "decided, frozen"},
			want{records(approval.EventRevoked), status(approval.Revoked), is("revoked by", revokedBy, "fay"), barredByFreeze(false)}},
		{"the first revocation stands", from{"revoked", "revoked, claimed"}, want{changesNothing(), is("revoked by", revokedBy, "bob")}},
		{"there must be a decision", from{"pending", "pending, frozen"}, want{refused(problem.StillPending)}},
		{"a claim makes it too late", from{"claimed", "redeemed", "reported", "claimed, superseded", "claimed, erased", "claimed, frozen"},
			want{refused(problem.AlreadyClaimed)}},
		{"a superseded decision is past use already", from{"decided, superseded"}, want{refused(problem.Superseded)}},
		{"so is an erased one", from{"decided, erased"}, want{refused(problem.Erased)}},
		{"it has closed in another way", from{"expired", "cancelled", "superseded", "stale"}, want{refused(problem.AlreadyClosed)}},
	})
}

func TestSupersedingFromEveryState(t *testing.T) {
	replaced := want{
		records(approval.EventSuperseded), next(approval.Stop),
		is("superseded by", func(a *approval.Approval) string { return a.SupersededBy }, "apr_2"),
	}
	keepsStatus := func(t *testing.T, end *ending) {
		same(t, "the status", end.Status, end.change.From.Status)
		same(t, "it closes", end.change.Closes(), false)
	}
	closes := func(t *testing.T, end *ending) { same(t, "it closes", end.change.Closes(), true) }
	fromEveryState(t, isSuperseded, []transitionRule{
		{"a pending approval is closed", from{"pending", "pending, frozen"}, slices.Concat(replaced, want{status(approval.Superseded), closes})},
		{"a closed one keeps its status, and can no longer be resumed", nil, slices.Concat(replaced, want{keepsStatus})},
	})
}

func TestClaimingFromEveryState(t *testing.T) {
	fromEveryState(t, claims("h1"), []transitionRule{
		{"it takes a decision, or the rejection that stands for none", from{"decided", "expired", "cancelled", "revoked", "stale"},
			want{records(approval.EventClaimed), next(approval.Resume), barredByFreeze(true)}},
		{"the holder may repeat it after a lost reply", from{"claimed", "redeemed", "revoked, claimed"},
			want{changesNothing(), next(approval.Resume)}},
		{"but not after reporting an outcome", from{"reported"}, want{refused(problem.AlreadyClaimed)}},
		{"there must be an answer", from{"pending", "pending, frozen"}, want{refused(problem.StillPending)}},
		{"a superseded answer is given to nobody", from{"superseded", "decided, superseded", "claimed, superseded"},
			want{refused(problem.Superseded)}},
		{"nor is an erased one", from{"decided, erased", "claimed, erased"}, want{refused(problem.Erased)}},
		{"a freeze withholds the answer, even from its holder", from{"decided, frozen", "claimed, frozen"}, want{refused(problem.Frozen)}},
	})
}

func TestASecondHolderClaimingFromEveryState(t *testing.T) {
	fromEveryState(t, claims("h2"), []transitionRule{
		{"only one holder ever gets an answer",
			from{"claimed", "redeemed", "reported", "revoked, claimed", "claimed, superseded", "claimed, erased", "claimed, frozen"},
			want{refused(problem.AlreadyClaimed)}},
		{"the first to ask may be anybody", from{"decided", "expired", "cancelled", "revoked", "stale"}, want{records(approval.EventClaimed)}},
		{"there is no answer to give", nil, want{func(t *testing.T, end *ending) { _ = refusal(t, end) }}},
	})
}

func TestRedeemingFromEveryState(t *testing.T) {
	fromEveryState(t, redeems(0, "refund", refundArgs), []transitionRule{
		{"a claimed call runs, even if the agent has asked again since", from{"claimed", "claimed, superseded"},
			want{records(approval.EventRedeemed), eventHas("action", "0"), barredByFreeze(true)}},
		{"it runs once", from{"redeemed", "reported"}, want{refused(problem.AlreadyRedeemed)}},
		{"nothing runs under a freeze", from{"claimed, frozen"}, want{refused(problem.Frozen)}},
		{"erased arguments cannot be compared", from{"decided, erased", "claimed, erased"}, want{refused(problem.Erased)}},
		{"no claim has granted it otherwise", nil, want{refused(problem.InvalidReceipt)}},
	})
}

func TestReportingFromEveryState(t *testing.T) {
	flagged := func(flagged bool) check { return is("flagged", (*approval.Approval).Flagged, flagged) }
	fromEveryState(t, reports("h1", succeeded(0)), []transitionRule{
		{"the holder reports, whatever has happened since the claim", from{"claimed", "redeemed", "claimed, superseded", "claimed, frozen"},
			want{records(approval.EventReported), flagged(false), barredByFreeze(false)}},
		{"a run after a revocation is recorded and flagged", from{"revoked, claimed"}, want{records(approval.EventReported), flagged(true)}},
		{"the same report may be repeated", from{"reported"}, want{changesNothing()}},
		{"an erased approval takes no more content", from{"claimed, erased"}, want{refused(problem.Erased)}},
		{"there must be a claim", nil, want{refused(problem.NotHolder)}},
	})
}

func TestWhatTheAgentDoesNextInEveryState(t *testing.T) {
	noResume := is("the resume", (*approval.Approval).ResumeDecisions, nil)
	fromEveryState(t, isReadAgain, []transitionRule{
		{"it waits for a decision, or for a thaw", from{"pending", "pending, frozen", "decided, frozen"}, want{next(approval.Wait), noResume}},
		{"it resumes with an unclaimed answer", from{"decided", "expired", "cancelled", "revoked", "stale"}, want{next(approval.Resume)}},
		{"it stops once that is claimed, superseded or erased", nil, want{next(approval.Stop), noResume}},
	})
}

func TestAskingTwiceInEveryState(t *testing.T) {
	answers := func(digest string, answers bool) check {
		return is("it answers "+digest, func(a *approval.Approval) bool { return a.Answers(digest) }, answers)
	}
	fromEveryState(t, isReadAgain, []transitionRule{
		{"after a claim, the same request makes a new approval",
			from{"claimed", "redeemed", "reported", "revoked, claimed", "claimed, superseded", "claimed, erased", "claimed, frozen"},
			want{answers("sha256:1", false)}},
		{"until then it is a repeat, unless its digest differs", nil, want{answers("sha256:1", true), answers("sha256:2", false)}},
	})
}
