package approval

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	approvingWords = "yes, approve, ok, confirm, accept, agreed, 批准, 同意, 确认, 通过, 好的, 可以"
	rejectingWords = "no, deny, reject, refuse, cancel, disagree, 拒绝, 不同意, 不通过, 取消, 否, 不要"
	closingMarks   = ".!。．！"
	replyPointer   = "/reply"
)

// readReply turns a short reply into the decision that it stands for. Words match only whole:
// "disagree" and 不同意 each hold a word of approval.
func readReply(reply rawjson.Value, reviews []Review) (Decision, error) {
	if len(reviews) != 1 {
		return Decision{}, problem.At(replyPointer, "answers a single action, and this approval has %d; send decisions", len(reviews))
	}
	onlyResponds := slices.Equal(reviews[0].Allowed(), []DecisionType{Respond})
	switch word := bareWord(string(reply.Text())); {
	case onlyResponds && reply.Kind() == rawjson.String:
		return Decision{Type: Respond, Message: reply.Text()}, nil
	case onlyResponds:
		return Decision{Type: Respond, Value: reply}, nil
	case string(reply) == "true", slices.Contains(strings.Split(approvingWords, ", "), word):
		return Decision{Type: Approve}, nil
	case string(reply) == "false", slices.Contains(strings.Split(rejectingWords, ", "), word):
		return Decision{Type: Reject}, nil
	case reply.Get("approved").Kind() == rawjson.Boolean:
		return readVerdict(reply)
	}
	return Decision{}, problem.At(replyPointer, `is not understood. To approve, the whole reply is one of %s, true or {"approved": true}, `+
		`which may have modified_args or modified_result. To reject, it is one of %s, false or {"approved": false}, which may have a reason`,
		approvingWords, rejectingWords)
}

func bareWord(text string) string {
	text = strings.TrimSpace(text)
	if last, size := utf8.DecodeLastRuneInString(text); strings.ContainsRune(closingMarks, last) {
		text = strings.TrimSpace(text[:len(text)-size])
	}
	return strings.ToLower(text)
}

func readVerdict(reply rawjson.Value) (Decision, error) {
	field := jsonbody.Body(reply)
	field.Pointer = replyPointer
	verdict := field.Object("approved", "reason", "modified_args", "modified_result")
	decision := Decision{Type: Reject, Message: verdict.Get("reason").Text(), EditedResult: verdict.Get("modified_result").Raw()}
	if args := verdict.Get("modified_args").RawObject(); args != nil {
		decision.EditedAction = &EditedAction{Args: args}
	}
	approved := verdict.Get("approved").Bool()
	modified := decision.EditedAction != nil || decision.EditedResult != nil
	switch {
	case approved && strings.TrimSpace(string(decision.Message)) != "":
		verdict.Get("reason").Fail("belongs only to a rejection; the agent would not see it here")
	case approved && modified:
		decision.Type = Edit
	case approved:
		decision.Type = Approve
	case modified:
		field.Fail("rejects and modifies at once; send one or the other")
	}
	return decision, field.Err()
}

// pointAtReply moves the faults that were found in a reply's decision to the reply itself.
func pointAtReply(err error) error {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok || known.Code != problem.InvalidBody {
		return err
	}
	var faults problem.Faults
	for _, field := range known.Fields {
		faults.Add(pointerInReply(field.Pointer), "%s", field.Detail)
	}
	return faults.Err()
}

// pointerInReply changes only how a pointer begins, since the rest is the caller's own keys.
func pointerInReply(pointer string) string {
	for _, move := range []struct{ from, to string }{
		{"/edited_action/args", "/modified_args"}, {"/edited_action", "/modified_args"}, {"/edited_result", "/modified_result"}, {"/value", ""},
	} {
		if rest, found := strings.CutPrefix(pointer, decisionPointer(0)+move.from); found {
			return replyPointer + move.to + rest
		}
	}
	if strings.HasPrefix(pointer, "/decisions") {
		return replyPointer
	}
	return pointer
}
