package approval

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// GrantContext is what giving or using a grant needs to know from outside the approval.
type GrantContext struct {
	// Latest is what the latest policy makes of the request. An approval stays under the policy that it was
	// asked under, but a grant speaks for later calls.
	Latest PolicyResult
	Read   ReadCall
	// NewID names a new grant.
	NewID func() string
}

// Giving is the grants that a Change gives. The store writes them only if PolicyVersion is still the latest,
// and their giver and the agent's owner are still as they were read.
type Giving struct {
	Grants        []grant.Grant
	Lifetime      time.Duration
	PolicyVersion int
}

// keepsRule reports whether the latest policy puts an action under the same rule as it was asked under, unchanged.
func (c GrantContext) keepsRule(position int, asked Requirement) bool {
	latest := c.Latest.requirementOf(position).grantLimit()
	return latest != nil && *latest == *asked.grantLimit()
}

// giveGrants adds to a ballot's change a grant for each action that it approves. It gives them all or none.
func (a *Approval) giveGrants(change *Change, person Person, asked grant.Terms, votes []Vote, grants GrantContext) error {
	reviews := a.Reviews()
	shown := a.masked()
	giving := &Giving{PolicyVersion: grants.Latest.PolicyVersion}
	var offers []offer
	votes = slices.DeleteFunc(slices.Clone(votes), func(vote Vote) bool { return vote.Type != Approve })
	if len(votes) == 0 {
		return problem.At("/grant", "goes only with approve; leave it out of a ballot that approves nothing as it was asked")
	}
	for _, vote := range votes {
		made, err := a.offerTo(person, vote.Action, reviews[vote.Action], shown.Actions[vote.Action].Args, grants.Read)
		if err == nil && !grants.keepsRule(vote.Action, a.requirementOf(vote.Action)) {
			err = errors.New("the policy for it has changed since it was asked")
		}
		if err != nil {
			return problem.At("/grant", "cannot be given for %s: %v", problem.Quote(a.Actions[vote.Action].Name), err)
		}
		offers = append(offers, made)
	}
	longest := slices.MinFunc(offers, func(x, y offer) int { return cmp.Compare(x.Longest, y.Longest) }).Longest
	for i, made := range offers {
		made.Longest = longest
		terms, err := asked.Complete(made.Offer)
		if err != nil {
			return err
		}
		position := votes[i].Action
		given := a.newGrant(person, position, terms, made, shown.ThreadID)
		if slices.ContainsFunc(giving.Grants, func(other grant.Grant) bool { return coversTheSame(other, given) }) {
			continue
		}
		given.ID = grants.NewID()
		giving.Grants = append(giving.Grants, given)
		giving.Lifetime = terms.Lifetime()
		change.Content.GrantsGiven = append(change.Content.GrantsGiven,
			grant.Given{ID: given.ID, Action: position, By: person.Name, Terms: terms, Sentence: given.Content.Sentence})
	}
	change.To.ResponseContent = a.With(change.Content)
	change.Giving = giving
	return nil
}

func (a *Approval) newGrant(person Person, position int, terms grant.Terms, made offer, shownThreadID string) grant.Grant {
	action := a.Actions[position]
	requirement := a.requirementOf(position)
	content := &grant.Content{Sentence: terms.Sentence(a.Agent, made.Offer), Kind: string(action.Kind), LabelsHash: a.labelsHash()}
	if terms.Scope == grant.Thread {
		content.ThreadID = shownThreadID
		content.ThreadHash = hashOf([]byte(a.ThreadID))
	}
	if terms.Covers == grant.Same {
		content.ArgsHash = hashOf(action.Args.Canonical())
	} else {
		content.Pattern = &made.pattern
	}
	return grant.Grant{
		ApprovalID: a.ID, Agent: a.Agent, GivenBy: person.Name, GiverEmail: person.Email,
		Tool: action.Name, Covers: terms.Covers, Scope: terms.Scope, Uses: terms.Uses, Content: content,
		Rule: requirement.Rule, RuleHash: requirement.grantLimit().RuleHash, Reviewers: requirement.Reviewers,
	}
}

// labelsHash stands for where a call is made. Labels tell apart the servers behind gates, and an agent's
// subagents, so a call with other labels is not the one that the giver saw.
func (a *Approval) labelsHash() string {
	labels := maps.Clone(a.Labels)
	delete(labels, label.GateSeal)
	if len(labels) == 0 {
		return ""
	}
	written, _ := rawjson.Marshal(labels) // Strings never fail.
	return hashOf(written.Canonical())
}

func coversTheSame(x, y grant.Grant) bool {
	return x.Tool == y.Tool && x.RuleHash == y.RuleHash && reflect.DeepEqual(x.Content, y.Content)
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// checkGrantRepeated refuses a repeated ballot that asks for a grant which the first did not give. It would
// otherwise succeed, and give none.
func (a *Approval) checkGrantRepeated(person Person, asked *grant.Terms) error {
	if asked == nil || slices.ContainsFunc(a.GrantsGiven, func(given grant.Given) bool { return given.By == person.Name && asked.LedTo(given.Terms) }) {
		return nil
	}
	code := problem.AlreadySettled
	if a.Status != Pending {
		code = problem.AlreadyClosed
	}
	return a.conflict(code, "you have decided this already, without this grant; give it with the next such request")
}
