package approvals

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// voteOn leaves the version out if it is 0.
func voteOn(voter *client, approval *response, version int, decisions ...string) *response {
	ballot := batch(decisions...)
	if version != 0 {
		ballot = with(ballot, "/version", strconv.Itoa(version))
	}
	return voter.Post(pathOf(approval)+"/decisions", ballot)
}

func TestAQuorumStaysPendingAndShowsItsVotes(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, twoOfFinance)
	asked, fay, finn := ws.Ask(refund), ws.As(auth.Reviewer, "fay", "finance"), ws.As(auth.Reviewer, "finn", "legal", "Finance")
	asked.WantJSON("reviews/0/rules/0/reviewers", `["finance"]`, "reviews/0/rules/0/votes_needed", "2")
	for _, outsider := range []*client{ws.Reviewer, ws.Admin, ws.As(auth.Reviewer, "lee", "legal")} {
		outsider.Get(pathOf(asked)).WantJSON("reviews/0/can_decide", absent)
		voteOn(outsider, asked, 1, approve).WantProblem(403, "not_eligible")
		voteOn(outsider, asked, 1, reject).WantProblem(403, "not_eligible")
	}

	voteOn(fay, asked, 1, approve).Want(200)
	ws.Read(asked.ID()).WantJSON("status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "resume", absent, "version", "1",
		"reviews/0/votes/0/by", `"fay"`, "reviews/0/votes/0/type", `"approve"`, "reviews/0/rules/0/votes_needed", "1")
	ws.Claim(asked.ID(), holder).WantConflict("still_pending", "pending")

	decided := voteOn(finn, asked, 1, approve).Want(200)
	decided.WantJSON("status", `"decided"`, "decided_by", `["fay","finn"]`, "resume/i1", batch(approve))
	voteOn(fay, asked, 1, approve).Want(200).WantSameAs(decided)
	_, claims := verifyOffline(ws, ws.Claim(asked.ID(), holder).Want(200).Text("receipts/0"))
	claims.WantJSON("decided_by", `["fay","finn"]`)
}

func TestUnderAQuorumAllButARejectionCarryTheVersion(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo)
	asked := ws.Ask(refund)
	for _, decision := range []string{approve, editTo(1), `{"type":"respond","message":"Done"}`} {
		voteOn(ws.Reviewer, asked, 0, decision).WantFaultAt("/version")
		voteOn(ws.Reviewer, asked, 2, decision).WantConflict("stale_version", "pending")
	}
	voteOn(ws.Reviewer, asked, 0, reject).Want(200).WantJSON("status", `"decided"`)
}

func TestARespondNeedsTheQuorum(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo)
	const done = `{"type":"respond","message":"Done"}`
	asked, erin := ws.Ask(refund), ws.As(auth.Reviewer, "erin")
	voteOn(ws.Reviewer, asked, 1, done).Want(200).WantJSON("status", `"pending"`)
	voteOn(erin, asked, 1, approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(erin, asked, 1, `{"type":"respond","message":"Other"}`).Want(200).WantJSON("status", `"pending"`)
	voteOn(erin, asked, 1, done).Want(200).WantJSON("resume/i1", batch(done), "decided_by", `["dana","erin"]`)
}

func TestAVoteLapsesWithItsVotersStanding(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, twoOfFinance)
	finn, flo := ws.As(auth.Reviewer, "finn", "finance"), ws.As(auth.Reviewer, "flo", "finance")
	for name, changes := range map[string]string{"disabled": `{"disabled":true}`, "regrouped": `{"groups":["legal"]}`} {
		asked, leaver := ws.Ask(ownThread(refund)), ws.As(auth.Reviewer, name, "finance")
		voteOn(leaver, asked, 1, approve).Want(200)
		ws.UpdatePrincipal(name, changes)
		if reply := voteOn(leaver, asked, 1, reject); reply.Status != 401 && reply.Status != 403 {
			t.Errorf("somebody who is %s still votes: %s", name, reply.Body)
		}
		voteOn(finn, asked, 1, approve).Want(200).WantJSON("status", `"pending"`, "reviews/0/votes/0/by", `"finn"`, "reviews/0/votes/1", absent)
		voteOn(flo, asked, 1, approve).Want(200).WantJSON("decided_by", `["finn","flo"]`)
	}

	asked := ws.Ask(refund)
	voteOn(ws.Reviewer, asked, 1, approve).WantProblem(403, "not_eligible")
	ws.UpdatePrincipal("dana", `{"groups":["finance"]}`)
	voteOn(ws.Reviewer, asked, 1, approve).Want(200)
}

func TestRacingVotesAreAllCounted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	var voters []*client
	for i := range 8 {
		voters = append(voters, ws.As(auth.Reviewer, fmt.Sprint("voter", i)))
	}
	for _, quorum := range []int{3, 8} {
		enact(ws, fmt.Sprint("name: many, effect: review, quorum: ", quorum))
		asked := ws.Ask(ownThread(refund))
		want := map[int]int{200: quorum}
		if late := len(voters) - quorum; late > 0 {
			want[409] = late
		}
		wantStatuses(ws, together(len(voters), func(i int) *response { return voteOn(voters[i], asked, 1, approve) }), want)
		if deciders, _ := childrenOf(ws.Read(asked.ID()).At("decided_by")); len(deciders) != quorum {
			t.Errorf("%d decided under a quorum of %d", len(deciders), quorum)
		}
	}

	asked := ws.Ask(refund)
	wantStatuses(ws, together(len(voters), func(i int) *response { return voteOn(voters[i], asked, 1, editTo(i)) }), map[int]int{200: 1, 409: 7})
	ws.Read(asked.ID()).WantJSON("version", "2", "reviews/0/votes/1", absent)
}

func TestEachGroupDecidesItsOwnPartOfABatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, twoOfFinance, `name: pages, effect: review, reviewers: [ops]`)
	asked, fay, otto, both := ws.Ask(refundAndPage), ws.As(auth.Reviewer, "fay", "finance"), ws.As(auth.Reviewer, "otto", "ops"), ws.As(auth.Reviewer, "bo", "finance", "ops")
	fay.Get(pathOf(asked)).WantJSON("reviews/0/can_decide", "true", "reviews/1/can_decide", absent)
	voteOn(fay, asked, 1, approve, approve).WantProblem(403, "not_eligible")
	voteOn(both, asked, 1, "null", approve).WantFaultAt("/decisions/0")
	voteOn(fay, asked, 1, approve, "null").Want(200)

	voteOn(otto, asked, 0, "null", reject).Want(200).WantJSON("status", `"pending"`, "reviews/1/decision/type", `"reject"`)
	voteOn(both, asked, 1, approve, approve).WantConflict("already_settled", "pending")
	voteOn(both, asked, 1, approve, "null").Want(200)
	ws.Read(asked.ID()).WantJSON("resume/i1/decisions/0", approve, "resume/i1/decisions/1/type", `"reject"`,
		"reviews/0/decided_by", `["fay","bo"]`, "reviews/1/decided_by", `["otto"]`)
}
