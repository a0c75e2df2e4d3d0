package approvald_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func (s *service) decided(t *testing.T, request approvald.ApprovalRequest, decision approvald.DecisionType) (id string) {
	t.Helper()
	request.ReviewConfigs[0].AllowedDecisions = []approvald.DecisionType{approvald.Approve, approvald.Reject}
	id = must(s.agent.Create(t.Context(), request)).ID
	return must(s.reviewer.Decide(t.Context(), id, approvald.Ballot(approvald.Decision{Type: decision}))).ID
}

func TestAReceiptIsRedeemedOnceAndItsOutcomeReported(t *testing.T) {
	t.Parallel()
	s := startService(t)
	id := s.decided(t, refund("i1"), approvald.Approve)
	claimed := must(s.agent.Claim(t.Context(), id))
	if !claimed.MayRun(0) || claimed.MayRun(1) || claimed.MayRun(-1) || must(s.agent.Get(t.Context(), id)).MayRun(0) {
		t.Fatalf("want only the claim's reply to grant only its action, got %s", claimed.Raw)
	}

	tools := connect(t, s.URL, s.As("agent", "tools").Key)
	_, err := tools.Redeem(t.Context(), claimed.Receipt(0), "refund", json.RawMessage(strings.Replace(exactArgs, "993", "992", 1)))
	_ = wantRefusal(t, err, "receipt_mismatch")
	redeemed := must(tools.Redeem(t.Context(), claimed.Receipt(0), "refund", json.RawMessage(exactArgs)))
	if redeemed.ApprovalID != id || !slices.Equal(redeemed.DecidedBy, []string{"dana"}) {
		t.Errorf("got %+v", redeemed)
	}
	_, err = tools.Redeem(t.Context(), claimed.Receipt(0), "refund", json.RawMessage(exactArgs))
	_ = wantRefusal(t, err, "already_redeemed")

	failure := approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: "declined"}
	_, err = s.agent.Report(t.Context(), must(s.agent.Get(t.Context(), id)), failure)
	wantErrorSaying(t, err, "that Claim returned")
	want := []approvald.Outcome{{Status: approvald.OutcomeFailed, Detail: "declined", Redeemed: true}}
	if reported := must(s.agent.Report(t.Context(), claimed, failure)); !slices.Equal(reported.Outcomes, want) {
		t.Errorf("got %s", reported.Raw)
	}
	_, err = s.agent.Report(t.Context(), claimed, approvald.OutcomeReport{Status: approvald.OutcomeSucceeded})
	_ = wantRefusal(t, err, "outcome_conflict")

	var types []string
	for _, event := range must(s.agent.Timeline(t.Context(), id)) {
		types = append(types, strings.TrimPrefix(event.Type, "approval."))
	}
	if got := strings.Join(types, " "); got != "created decided claimed redemption_refused redeemed redemption_refused reported" {
		t.Errorf("got the timeline %s", got)
	}
}

func TestARevokedOrStaleDecisionGrantsNothing(t *testing.T) {
	t.Parallel()
	s := startService(t)
	brief := refund("i1")
	brief.ValidFor = 1
	stale, revoked := s.decided(t, brief, approvald.Approve), s.decided(t, refund("i2"), approvald.Approve)
	if got := must(s.reviewer.Revoke(t.Context(), revoked, "wrong order")); got.RevokeReason != "wrong order" {
		t.Errorf("got %s", got.Raw)
	}
	servertest.Eventually(t, "the decision to go stale", func() bool {
		return must(s.agent.Get(t.Context(), stale)).Status == approvald.StatusStale
	})
	for id, status := range map[string]string{stale: approvald.StatusStale, revoked: approvald.StatusRevoked} {
		if claimed := must(s.agent.Claim(t.Context(), id)); claimed.Status != status || claimed.MayRun(0) {
			t.Errorf("got %s", claimed.Raw)
		}
	}
}

func TestListByExecutionAndFlag(t *testing.T) {
	t.Parallel()
	s := startService(t)
	s.decided(t, refund("waiting"), approvald.Approve)
	must(s.agent.Claim(t.Context(), s.decided(t, refund("silent"), approvald.Approve)))
	for name, decision := range map[string]approvald.DecisionType{"done": approvald.Approve, "rogue": approvald.Reject} {
		claimed := must(s.agent.Claim(t.Context(), s.decided(t, refund(name), decision)))
		must(s.agent.Report(t.Context(), claimed, approvald.OutcomeReport{Status: approvald.OutcomeSucceeded}))
	}
	for want, options := range map[string]approvald.ListOptions{
		"waiting": {Execution: approvald.ExecutionUnclaimed},
		"silent":  {Execution: approvald.ExecutionUnknown},
		"done":    {Execution: approvald.ExecutionReported},
		"rogue":   {Flagged: true},
	} {
		if got := listed(t, s.reviewer, options); !slices.Equal(got, []string{want}) {
			t.Errorf("%+v: got %v, want %s", options, got, want)
		}
	}
}

func TestOnlyARedemptionIsSpentByALostReply(t *testing.T) {
	t.Parallel()
	s := startService(t)
	must(s.losingFirstReply(t, s.reviewerKey).Revoke(t.Context(), s.decided(t, refund("i1"), approvald.Approve), ""))
	claimed := must(s.agent.Claim(t.Context(), s.decided(t, refund("i2"), approvald.Approve)))
	_, err := s.losingFirstReply(t, s.agentKey).Redeem(t.Context(), claimed.Receipt(0), "refund", json.RawMessage(exactArgs))
	_ = wantRefusal(t, err, "already_redeemed")
	must(s.losingFirstReply(t, s.agentKey).Report(t.Context(), claimed, approvald.OutcomeReport{Status: approvald.OutcomeFailed}))
}

func TestTimelineFollowsPages(t *testing.T) {
	t.Parallel()
	url := standIn(t, func(w http.ResponseWriter, r *http.Request) {
		reply(http.StatusOK, map[string]string{
			"":  `{"items":[{"seq":3}],"next_after":3,"has_more":true}`,
			"3": `{"items":[{"seq":8}],"next_after":8,"has_more":false}`,
		}[r.URL.Query().Get("after")])(w, r)
	})
	if events := must(connect(t, url, "key").Timeline(t.Context(), "apr_1")); len(events) != 2 || events[1].Seq != 8 {
		t.Errorf("got %+v", events)
	}
}
