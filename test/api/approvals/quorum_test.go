package approvals

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func (o *office) member(name string, groups ...string) *client {
	return o.asPrincipal(auth.Principal{Role: auth.Reviewer, Name: name, Groups: groups})
}

// voteOn leaves the version out if it is 0.
func voteOn(voter *client, approval *response, version int, decisions ...string) *response {
	ballot := batch(decisions...)
	if version != 0 {
		ballot = with(ballot, "/version", strconv.Itoa(version))
	}
	return voter.Post(pathOf(approval)+"/decisions", ballot)
}

func (o *office) amend(principal, changes string) {
	o.t.Helper()
	o.admin().Do("PATCH", "/v1/principals/"+principal, changes).Want(200)
}

func TestAQuorumStaysPendingAndShowsItsVotes(t *testing.T) {
	o := newOffice(t)
	o.enact(twoOfFinance)
	asked, fay, finn := o.ask(refund), o.member("fay", "finance"), o.member("finn", "legal", "Finance")
	o.want(asked, "reviews/0/rules/0/reviewers", `["finance"]`, "reviews/0/rules/0/votes_needed", "2")
	for _, outsider := range []*client{o.reviewer, o.admin(), o.member("lee", "legal")} {
		o.want(outsider.Get(pathOf(asked)), "reviews/0/can_decide", absent)
		o.wantProblem(voteOn(outsider, asked, 1, approve), 403, "not_eligible")
		o.wantProblem(voteOn(outsider, asked, 1, reject), 403, "not_eligible")
	}

	voteOn(fay, asked, 1, approve).Want(200)
	o.want(o.read(asked), "status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "resume", absent, "version", "1",
		"reviews/0/votes/0/by", `"fay"`, "reviews/0/votes/0/type", `"approve"`, "reviews/0/rules/0/votes_needed", "1")
	o.wantConflict(o.claim(asked, holder), "still_pending", "pending")

	decided := voteOn(finn, asked, 1, approve).Want(200)
	o.want(decided, "status", `"decided"`, "decided_by", `["fay","finn"]`, "resume/i1", batch(approve))
	o.wantSame(voteOn(fay, asked, 1, approve).Want(200), decided)
	_, claims := o.verifyOffline(o.claim(asked, holder).Want(200).Text("receipts/0"))
	o.want(claims, "decided_by", `["fay","finn"]`)
}

func TestUnderAQuorumAllButARejectionCarryTheVersion(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo)
	asked := o.ask(refund)
	for _, decision := range []string{approve, editTo(1), `{"type":"respond","message":"Done"}`} {
		o.wantFaultAt(voteOn(o.reviewer, asked, 0, decision), "/version")
		o.wantConflict(voteOn(o.reviewer, asked, 2, decision), "stale_version", "pending")
	}
	o.want(voteOn(o.reviewer, asked, 0, reject).Want(200), "status", `"decided"`)
}

func TestARespondNeedsTheQuorum(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo)
	const done = `{"type":"respond","message":"Done"}`
	asked, erin := o.ask(refund), o.member("erin")
	o.want(voteOn(o.reviewer, asked, 1, done).Want(200), "status", `"pending"`)
	o.want(voteOn(erin, asked, 1, approve).Want(200), "status", `"pending"`)
	o.want(voteOn(erin, asked, 1, `{"type":"respond","message":"Other"}`).Want(200), "status", `"pending"`)
	o.want(voteOn(erin, asked, 1, done).Want(200), "resume/i1", batch(done), "decided_by", `["dana","erin"]`)
}

func TestAVoteLapsesWithItsVotersStanding(t *testing.T) {
	o := newOffice(t)
	o.enact(twoOfFinance)
	finn, flo := o.member("finn", "finance"), o.member("flo", "finance")
	for name, changes := range map[string]string{"disabled": `{"disabled":true}`, "regrouped": `{"groups":["legal"]}`} {
		asked, leaver := o.ask(ownThread(refund)), o.member(name, "finance")
		voteOn(leaver, asked, 1, approve).Want(200)
		o.amend(name, changes)
		if reply := voteOn(leaver, asked, 1, reject); reply.Status != 401 && reply.Status != 403 {
			t.Errorf("somebody who is %s still votes: %s", name, reply.Body)
		}
		o.want(voteOn(finn, asked, 1, approve).Want(200), "status", `"pending"`, "reviews/0/votes/0/by", `"finn"`, "reviews/0/votes/1", absent)
		o.want(voteOn(flo, asked, 1, approve).Want(200), "decided_by", `["finn","flo"]`)
	}

	asked := o.ask(refund)
	o.wantProblem(voteOn(o.reviewer, asked, 1, approve), 403, "not_eligible")
	o.amend("dana", `{"groups":["finance"]}`)
	voteOn(o.reviewer, asked, 1, approve).Want(200)
}

func TestRacingVotesAreAllCounted(t *testing.T) {
	o := newOffice(t)
	var voters []*client
	for i := range 8 {
		voters = append(voters, o.member(fmt.Sprint("voter", i)))
	}
	for _, quorum := range []int{3, 8} {
		o.enact(fmt.Sprint("name: many, effect: review, quorum: ", quorum))
		asked := o.ask(ownThread(refund))
		want := map[int]int{200: quorum}
		if late := len(voters) - quorum; late > 0 {
			want[409] = late
		}
		o.wantStatuses(together(len(voters), func(i int) *response { return voteOn(voters[i], asked, 1, approve) }), want)
		if deciders, _ := childrenOf(o.read(asked).At("decided_by")); len(deciders) != quorum {
			t.Errorf("%d decided under a quorum of %d", len(deciders), quorum)
		}
	}

	asked := o.ask(refund)
	o.wantStatuses(together(len(voters), func(i int) *response { return voteOn(voters[i], asked, 1, editTo(i)) }), map[int]int{200: 1, 409: 7})
	o.want(o.read(asked), "version", "2", "reviews/0/votes/1", absent)
}

func TestEachGroupDecidesItsOwnPartOfABatch(t *testing.T) {
	o := newOffice(t)
	o.enact(twoOfFinance, `name: pages, effect: review, reviewers: [ops]`)
	asked, fay, otto, both := o.ask(refundAndPage), o.member("fay", "finance"), o.member("otto", "ops"), o.member("bo", "finance", "ops")
	o.want(fay.Get(pathOf(asked)), "reviews/0/can_decide", "true", "reviews/1/can_decide", absent)
	o.wantProblem(voteOn(fay, asked, 1, approve, approve), 403, "not_eligible")
	o.wantFaultAt(voteOn(both, asked, 1, "null", approve), "/decisions/0")
	voteOn(fay, asked, 1, approve, "null").Want(200)

	o.want(voteOn(otto, asked, 0, "null", reject).Want(200), "status", `"pending"`, "reviews/1/decision/type", `"reject"`)
	o.wantConflict(voteOn(both, asked, 1, approve, approve), "already_settled", "pending")
	voteOn(both, asked, 1, approve, "null").Want(200)
	o.want(o.read(asked), "resume/i1/decisions/0", approve, "resume/i1/decisions/1/type", `"reject"`,
		"reviews/0/decided_by", `["fay","bo"]`, "reviews/1/decided_by", `["otto"]`)
}
