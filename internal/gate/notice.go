package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// The codes of notices. Clients branch on them, so a released one never changes.
const (
	codePending     = "APPROVAL_PENDING"
	codeDenied      = "APPROVAL_DENIED"
	codeFrozen      = "APPROVAL_FROZEN"
	codeTaken       = "APPROVAL_TAKEN"
	codeEdited      = "ARGUMENTS_EDITED"
	codeReplaced    = "RESULT_REPLACED"
	codeInvalid     = "INVALID_ARGUMENTS"
	codeUnavailable = "TOOL_UNAVAILABLE"
	codeUnknown     = "OUTCOME_UNKNOWN"
	codeWithheld    = "RESULT_WITHHELD"
)

const (
	reasonBusy        = "busy"
	reasonUnreachable = "unreachable"
)

const (
	didNotRun = "The tool did not run."
	// ranNothing is for when an earlier attempt may have run the tool.
	ranNothing = "This call ran nothing."
	callAgain  = "Call the tool again with the same arguments to pick it up."
)

// noticeKey is where a result's _meta has the notice.
const noticeKey = "approvald"

// notice is the gate's own word on a call: text for the model, and the rest in _meta for programs.
// It has no structuredContent, which clients would hold to the tool's output schema.
type notice struct {
	Code       string `json:"code"`
	Reason     string `json:"reason,omitempty"`
	ApprovalID string `json:"approval_id,omitempty"`
	Message    string `json:"message,omitempty"`
	text       string
	// edit is told as well, if the tool has run with other arguments.
	edit *notice
}

func (n *notice) Error() string {
	if n.ApprovalID == "" {
		return n.Code + ": " + n.text
	}
	return fmt.Sprintf("%s: %s (approval %s)", n.Code, n.text, n.ApprovalID)
}

func (n *notice) asResult() rawjson.Value {
	result := errorResult(n.Error())
	if n.edit != nil {
		result = withText(result, n.edit.Error())
	}
	return n.mark(result)
}

func (n *notice) mark(result rawjson.Value) rawjson.Value {
	return protocol.SetMeta(result, noticeKey, n)
}

// stage is one of the two reviews that a call can have: of its arguments before it runs, and of its
// result afterwards. It holds the words for that review's notices.
type stage struct {
	name, subject, refusalCode, consequence string
}

var (
	callStage   = stage{name: "call", subject: "this call", refusalCode: codeDenied, consequence: didNotRun}
	unsureStage = stage{name: "call", subject: "this call", refusalCode: codeDenied, consequence: ranNothing}
	resultStage = stage{name: "result", subject: "the result", refusalCode: codeWithheld, consequence: "The tool ran, and its result is withheld."}
)

func (s stage) notice(code, reason, id string, sentences ...string) *notice {
	return &notice{Code: code, Reason: reason, ApprovalID: id, text: strings.Join(slices.Insert(sentences, 1, s.consequence), " ")}
}

func (s stage) pending(id string) *notice {
	return s.notice(codePending, s.name, id, "The review of "+s.subject+" is still pending.", callAgain)
}

func (s stage) frozen(id string) *notice {
	return s.notice(codeFrozen, s.name, id, "An admin has frozen approvals for this agent or tool.",
		"Once the freeze is lifted, call the tool again with the same arguments.")
}

// refusal explains an approval that closed without a grant.
func (s stage) refusal(closed *approvald.Approval) *notice {
	reason := closed.Status
	message := cmp.Or(closed.RevokeReason, closed.CancelReason)
	what := "The review of " + s.subject + " was " + closed.Status + "."
	advice := "Do not try it again unless you are asked to."
	switch closed.Status {
	case approvald.StatusDecided:
		reason = "rejected"
		what = "A reviewer rejected " + s.subject + "."
		if slices.ContainsFunc(closed.DecidedBy, func(name string) bool { return strings.HasPrefix(name, approvald.RulePrefix) }) {
			reason = "policy"
			what = "The policy denies " + s.subject + "."
		}
		for _, decision := range closed.Decisions {
			message = decision.Message
		}
	case approvald.StatusExpired:
		what = "Nobody decided on " + s.subject + " in time."
		advice = "The same call would now ask for a new approval."
	case approvald.StatusStale:
		what = "The decision on " + s.subject + " was not picked up in time."
		advice = "The same call would now ask for a new approval."
	case approvald.StatusRevoked:
		what = "The decision on " + s.subject + " was revoked."
	}
	refusal := s.notice(s.refusalCode, reason, closed.ID, what, advice)
	refusal.Message = message
	if message != "" {
		refusal.text += " Message: " + message
	}
	return refusal
}

// failure explains a request that the service did not grant, or did not answer.
func (s stage) failure(id string, err error) *notice {
	reply, _ := errors.AsType[*approvald.Error](err)
	switch {
	case isTooLarge(err):
		return s.notice(s.refusalCode, "body_too_large", id, "It is too large for the approval service, or for a proxy in front of that.")
	case isUnreachable(err):
		return s.notice(s.refusalCode, reasonUnreachable, id, "The approval service cannot be reached.")
	case reply.Code == "frozen":
		return s.frozen(id)
	case reply.Code == "already_claimed":
		return taken(id)
	case reply.Code == "too_many_repeats":
		return s.notice(s.refusalCode, reply.Code, id, "This call has been rejected too often to be asked about again yet.", "Do not repeat it.")
	case s == resultStage: // The service's words could quote the result.
		return s.notice(s.refusalCode, reply.Code, id, "The approval service refused the request: "+reply.Code+".")
	}
	return s.notice(s.refusalCode, reply.Code, id, "The approval service refused the request: "+reply.Error()+".")
}

func taken(id string) *notice {
	return &notice{Code: codeTaken, ApprovalID: id,
		text: "An identical call took this answer, and may have run the tool. Repeating it asks for a new approval, and could do the same thing twice."}
}

func unavailable(id, cause string) *notice {
	return unsureStage.notice(codeUnavailable, "", id, "This tool cannot be called now: "+cause+".")
}

func invalidArguments(cause error) *notice {
	return callStage.notice(codeInvalid, "", "", fmt.Sprintf("The arguments are refused: %v.", cause))
}

func unknownOutcome(r *run) *notice {
	unknown := &notice{Code: codeUnknown, ApprovalID: r.claimed.ID,
		text: "The call was sent to the tool, and no usable answer came back. It may or may not have run. Find out which before you repeat it."}
	if r.edited {
		unknown.text += " A reviewer had changed its arguments to: " + string(r.args)
	}
	return unknown
}

func editNotice(id string, args rawjson.Value) *notice {
	return &notice{Code: codeEdited, ApprovalID: id, text: "A reviewer changed the arguments. The tool ran with: " + string(args)}
}

// tellOfEdit keeps the model from believing that its own arguments ran.
func tellOfEdit(result rawjson.Value, id string, args rawjson.Value) rawjson.Value {
	edit := editNotice(id, args)
	return edit.mark(withText(result, edit.Error()))
}

// tellOfReplacement turns a result into an error, the only kind that clients do not hold to an output schema.
func tellOfReplacement(result rawjson.Value, id string) rawjson.Value {
	replaced := &notice{Code: codeReplaced, ApprovalID: id, text: "The tool ran, and a reviewer replaced its result with the above. Do not repeat the call."}
	return replaced.mark(protocol.Set(withText(result, replaced.Error()), "isError", true))
}
