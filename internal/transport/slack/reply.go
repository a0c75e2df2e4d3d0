package slack

import (
	"errors"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

// replyTo has words of its own for every refusal, since a problem's detail may quote the agent.
func replyTo(c click, a *approval.View, err error) string {
	said := "approval"
	if c.decision.Type == approval.Reject {
		said = "rejection"
	}
	switch known, refused := errors.AsType[*problem.Error](err); {
	case err == nil && a.Status == approval.Pending:
		return "Your " + said + " is recorded. The request still needs somebody else."
	case err == nil:
		return "Your " + said + " is recorded."
	case !refused, known.Code == problem.Unavailable:
		return "The service could not say whether your " + said + " was recorded. It is safe to try again."
	default:
		return "Your " + said + " was not recorded. " + explain(c, known)
	}
}

func explain(c click, refusal *problem.Error) string {
	switch code := refusal.Code; {
	case refusal == errNotOffered:
		return "That cannot be done in Slack for this request. Open it in the inbox."
	case code == problem.Unauthenticated && auth.IsSlackUser(c.member):
		return "Your Slack account is not linked to an active reviewer. Ask an admin of approvald to link your member id, " + c.member + "."
	case code == problem.Forbidden:
		return "Your role may not decide."
	case code == problem.NotEligible:
		return "Nothing that is still open is yours to decide: you are not in a group that its rule names."
	case code == problem.SelfReview:
		return "You own the agent, or it asked on your behalf, so somebody else must decide."
	case code == problem.StaleVersion:
		return "The request was edited after this message was written. Read it again."
	case code == problem.AlreadyClosed, code == problem.Erased:
		return "The request is already closed."
	case code == problem.AlreadySettled:
		return "Your part of the request is already settled."
	case code == problem.Frozen:
		return "The request is under a freeze, so it can only be rejected until an admin thaws it."
	case code == problem.RateLimited:
		return "You are over the service's rate limit. Try again in a moment."
	case code == problem.NotFound:
		return "The service does not know this request."
	}
	return "Open the request in the inbox to see why."
}
