package approval_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// This file has the people, requests, rules and steps that scenarios are written in.

var (
	ann = approval.Person{Name: "ann", Email: "ann@example.com", Groups: []string{"support"}}
	bob = approval.Person{Name: "bob", Email: "bob@example.com", Groups: []string{"support"}}
	fay = approval.Person{Name: "fay", Email: "fay@example.com", Groups: []string{"finance"}}
	// kim is in both groups, and zed is in neither and has no email.
	kim = approval.Person{Name: "kim", Email: "kim@example.com", Groups: []string{"finance", "support"}}
	zed = approval.Person{Name: "zed"}
	// annsPhone is Ann again, as a second principal.
	annsPhone = approval.Person{Name: "ann-phone", Email: "Ann@Example.com", Groups: []string{"support"}}

	approve = approval.Decision{Type: approval.Approve}
	reject  = approval.Decision{Type: approval.Reject}
	// pass is the null with which a ballot passes over an action.
	pass = approval.Decision{}
)

func edit(args string) approval.Decision {
	return approval.Decision{Type: approval.Edit, EditedAction: &approval.EditedAction{Name: "refund", Args: rawjson.Value(args)}}
}

func editAmount(amount int) approval.Decision {
	return edit(fmt.Sprintf(`{"order":"A-1","amount":%d}`, amount))
}

func editResult(result string) approval.Decision {
	return approval.Decision{Type: approval.Edit, EditedResult: rawjson.Value(result)}
}

func rejectWith(message rawjson.Text) approval.Decision {
	return approval.Decision{Type: approval.Reject, Message: message}
}

func respond(message rawjson.Text) approval.Decision {
	return approval.Decision{Type: approval.Respond, Message: message}
}

func answer(value string) approval.Decision {
	return approval.Decision{Type: approval.Respond, Value: rawjson.Value(value)}
}

func via(route string, decision approval.Decision) approval.Decision {
	decision.Goto = route
	return decision
}

const refundArgs = `{"order":"A-1","amount":4200}`

// refund is a tool call that allows these decisions, or all four.
func refund(allowed ...approval.DecisionType) approval.Action {
	if allowed == nil {
		allowed = approval.DecisionTypes()
	}
	return approval.Action{Name: "refund", Args: rawjson.Value(refundArgs), Allowed: allowed}
}

// refundResult is the review of what a refund returned.
func refundResult() approval.Action {
	action := refund()
	action.Stage = approval.After
	action.Result = rawjson.Value(`"paid to Zoë"`)
	action.Description = "Review the result: paid to Zoë"
	return action
}

func breakpoint() approval.Action {
	action := refund(approval.Approve, approval.Edit, approval.Reject)
	action.Kind = approval.KindNode
	action.Routes = []string{"act", "escalate"}
	return action
}

func question() approval.Action {
	return approval.Action{
		Name: "question", Kind: approval.KindQuestion, Args: rawjson.Value(`{}`), Question: rawjson.Value(`"Which warehouse?"`),
		Allowed: []approval.DecisionType{approval.Respond},
	}
}

// ask makes a pending approval in a workspace that has no policy.
func ask(actions ...approval.Action) *approval.Approval {
	noon := time.Date(2030, time.March, 1, 12, 0, 0, 0, time.UTC)
	request := approval.Request{ThreadID: "t1", InterruptID: "i1", Actions: actions}
	return &approval.Approval{
		Request: request, NonExecutable: request.NonExecutableActions(),
		ID: "apr_1", AgentID: 1, Agent: "billing", Digest: "sha256:1", Status: approval.Pending, Revision: 1, Version: 1,
		CreatedAt: noon, AsOf: noon, ExpiresAt: noon.Add(approval.DefaultLifetime),
	}
}

// under puts each action under the rule in the same position.
func under(a *approval.Approval, rules ...approval.Requirement) *approval.Approval {
	return underWithLifetime(a, 0, rules...)
}

func underWithLifetime(a *approval.Approval, agentsLifetime time.Duration, rules ...approval.Requirement) *approval.Approval {
	masks := slices.ContainsFunc(rules, func(rule approval.Requirement) bool { return rule.Redact != nil })
	a.ApplyPolicy(approval.PolicyResult{PolicyVersion: 1, Requirements: rules, Maskable: masks}, agentsLifetime)
	return a
}

// refunds asks for one refund under each rule.
func refunds(rules ...approval.Requirement) *approval.Approval {
	return under(ask(slices.Repeat([]approval.Action{refund()}, len(rules))...), rules...)
}

// review is a rule that wants so many people from these groups, or from anywhere.
func review(quorum int, groups ...string) approval.Requirement {
	return approval.Requirement{Rule: "refunds", Effect: approval.Reviewed, Quorum: quorum, Reviewers: groups}
}

// allow has a quorum for when its action goes to a person after all.
func allow() approval.Requirement {
	return approval.Requirement{Rule: "small", Effect: approval.Allowed, Quorum: 1}
}

func deny() approval.Requirement {
	return approval.Requirement{Rule: "never", Effect: approval.Denied, Quorum: 1, Reason: "Ask finance."}
}

func within(lifetime time.Duration, rule approval.Requirement) approval.Requirement {
	rule.ExpiresIn = int(lifetime.Seconds())
	return rule
}

func permitting(rule approval.Requirement, decisions ...approval.DecisionType) approval.Requirement {
	rule.Decisions = decisions
	return rule
}

// surroundings are all that deciding learns from outside an approval.
type surroundings struct {
	// people replaces the directory, for a scenario in which somebody leaves or changes groups.
	people []approval.Person
	// editsMatch is the rule that an edit comes under. By default it stays under the first action's.
	editsMatch *approval.Requirement
}

func editsMatch(rule approval.Requirement) surroundings { return surroundings{editsMatch: &rule} }

func nowThereAre(people ...approval.Person) surroundings { return surroundings{people: people} }

func (s surroundings) context(a *approval.Approval) approval.DecisionContext {
	if s.people == nil {
		s.people = []approval.Person{ann, bob, fay, kim, zed, annsPhone}
	}
	voters := map[string]approval.Person{}
	for _, person := range s.people {
		voters[person.Name] = person
	}
	return approval.DecisionContext{Voters: voters, MatchEdits: func(edited []approval.Action) []approval.Requirement {
		if s.editsMatch == nil {
			s.editsMatch = &a.Requirements[0]
		}
		return slices.Repeat([]approval.Requirement{*s.editsMatch}, len(edited))
	}}
}

// votes sends decisions with the current version, as from somebody who has just read the approval.
func (s surroundings) votes(person approval.Person, decisions ...approval.Decision) step {
	return func(a *approval.Approval) (approval.Change, error) {
		return a.Decide(person, approval.Ballot{Decisions: decisions, Version: a.Version}, s.context(a))
	}
}

func votes(person approval.Person, decisions ...approval.Decision) step {
	return surroundings{}.votes(person, decisions...)
}

// votesOn sends this version, or none for 0.
func votesOn(version int, person approval.Person, decisions ...approval.Decision) step {
	return sends(person, approval.Ballot{Decisions: decisions, Version: version})
}

func replies(person approval.Person, reply string) step {
	return sends(person, approval.Ballot{Reply: rawjson.Value(reply)})
}

func sends(person approval.Person, ballot approval.Ballot) step {
	return func(a *approval.Approval) (approval.Change, error) {
		return a.Decide(person, ballot, surroundings{}.context(a))
	}
}

func cancels(by string, reason rawjson.Text) step {
	return func(a *approval.Approval) (approval.Change, error) { return a.Cancel(by, reason) }
}

func revokes(by string, reason rawjson.Text) step {
	return func(a *approval.Approval) (approval.Change, error) { return a.Revoke(by, reason) }
}

func claims(holder string) step {
	return func(a *approval.Approval) (approval.Change, error) { return a.Claim(holder) }
}

func redeems(action int, name, args string) step {
	return func(a *approval.Approval) (approval.Change, error) {
		return a.Redeem(action, name, rawjson.Value(args))
	}
}

func reports(holder string, outcomes ...approval.Report) step {
	return func(a *approval.Approval) (approval.Change, error) { return a.Report(holder, outcomes) }
}

func succeeded(action int) approval.Report {
	return approval.Report{Action: action, Status: approval.Succeeded}
}

func isSuperseded(a *approval.Approval) (approval.Change, error) { return a.Supersede("apr_2"), nil }

func dueStepsAreTaken(a *approval.Approval) (approval.Change, error) { return a.TakeDueSteps(), nil }

// The steps from here on stand in for what the store does, and are not transitions of this package.

func meanwhile(happen func(*approval.Approval)) step {
	return func(a *approval.Approval) (approval.Change, error) {
		after := *a
		happen(&after)
		return approval.Change{From: a, To: &after}, nil
	}
}

func clockReads(sinceAsked time.Duration) step {
	return meanwhile(func(a *approval.Approval) { a.AsOf = a.CreatedAt.Add(sinceAsked) })
}

var (
	isReadAgain = meanwhile(func(*approval.Approval) {})
	expires     = meanwhile(func(a *approval.Approval) { a.Status = approval.Expired })
	goesStale   = meanwhile(func(a *approval.Approval) { a.Status = approval.Stale })
	isFrozen    = meanwhile(func(a *approval.Approval) { a.Frozen = true })
	isThawed    = meanwhile(func(a *approval.Approval) { a.Frozen = false })
	isErased    = meanwhile(func(a *approval.Approval) {
		var types []approval.Decision
		for _, decision := range a.Decisions {
			types = append(types, approval.Decision{Type: decision.Type})
		}
		a.Request = approval.Request{}
		a.ResponseContent = approval.ResponseContent{Decisions: types}
		a.ErasedAt = new(a.AsOf)
	})
)
