// Package approval holds the rules of an approval's life: what may be decided, by whom, and what the
// agent is then told. It guarantees that:
//
//   - An action runs only if people, a policy rule or a person's grant approved it. Errors, cancellation and, unless a rule
//     says otherwise, silence reach the agent as rejections, or as an order to stop.
//   - What runs is exactly what was approved. An edit voids the votes before it, and a call is redeemed only
//     with its final arguments.
//   - An answer is given to one holder, and each approved action is redeemed once.
//   - A View holds nothing that its viewer may not see.
//
// The package does no I/O and reads no clock. A transition, such as [Approval.Decide], leaves its approval
// alone and returns a [Change], which the store writes only if nobody else has written first.
//
// An approval's life goes through these files, in this order:
//
//	request.go, action.go        what the agent asks
//	policy.go, requirement.go    what the policy requires of each action
//	decide.go, ballot.go         a person's decisions, and the checks on them
//	vote.go, review.go, edit.go  how votes add up until an action is settled
//	budget.go, grant_*.go        how a budget or a grant spares them that
//	resume.go                    what the agent is told
//	claim.go, redeem.go          how it takes the answer, once
//	outcome.go                   what it reports afterwards
//
// The other ways to end are in cancel.go, deadline.go, revoke.go and supersede.go. Who sees what starts in view.go.
//
// The JSON tags in this package are the stored format, so a released one never changes, even where its Go name has.
package approval
