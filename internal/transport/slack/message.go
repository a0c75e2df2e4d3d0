package slack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/transport/wording"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	hiddenWarning = "This request has hidden characters. They can make text read differently from what runs, so each is shown as its code point."
	tooLong       = "This request is too long to show here in full, so it can be approved only in the inbox."
	notShown      = "Slack could not show this request, so it can be decided only in the inbox."
)

// message is one form of a notice.
type message struct {
	// text is what a notification says. Slack parses it, so it holds nothing that an agent wrote.
	text   string
	blocks []slackapi.Block
}

// content always names its blocks, since an update that left them out would keep the old ones.
func (m message) content() slackapi.MsgOption {
	return slackapi.MsgOptionCompose(
		slackapi.MsgOptionText(m.text, false), slackapi.MsgOptionBlocks(m.blocks...),
		slackapi.MsgOptionParse(false), slackapi.MsgOptionDisableMarkdown(),
		slackapi.MsgOptionDisableLinkUnfurl(), slackapi.MsgOptionDisableMediaUnfurl(),
	)
}

// formsOf lists the forms of a notice, the fullest first.
func formsOf(n notify.Notice, takesClicks bool) []message {
	headline := n.Headline()
	if n.Closed() {
		headline = fmt.Sprintf("The request from %s %s", notify.Shorten(n.Agent), endingOf(n.Approval))
	}
	text := slackutilsx.EscapeMessage(headline)
	bare := message{text: text + ": <" + slackutilsx.EscapeMessage(n.Link) + ">"}
	head := []slackapi.Block{paragraph(bold(headline)), factsOf(n)}
	link := paragraph(slackapi.NewRichTextSectionLinkElement(n.Link, "Open in the inbox", nil))
	form := func(hidden bool, body ...slackapi.Block) message {
		var warning []slackapi.Block
		if hidden || n.HasHidden() {
			warning = append(warning, paragraph(bold(hiddenWarning)))
		}
		return message{text, slices.Concat(head, warning, body, []slackapi.Block{link})}
	}
	if n.Approval == nil || !n.Approval.DecidableInSlack() || !n.Approval.MeantFor(ids.Fold(n.Channel.Name), n.Channel.Default) {
		return []message{form(false), bare}
	}

	shown := sheetOf(n.Approval)
	body := shown.blocks
	if !shown.whole {
		body = []slackapi.Block{paragraph(plain(tooLong))}
	}
	if buttons := buttonsOf(n.Approval, shown); takesClicks && buttons != nil {
		body = append(body, slackapi.NewActionBlock("", buttons...))
	}
	return []message{form(shown.hidden && shown.whole, body...), form(false, paragraph(plain(notShown))), bare}
}

func factsOf(n notify.Notice) slackapi.Block {
	var spans []span
	for _, fact := range n.Facts() {
		value := code(fact.Value)
		if strings.HasSuffix(strings.ToLower(fact.Label), "deadline") {
			if n.Closed() {
				continue
			}
			value = slackapi.NewRichTextSectionDateElement(n.Deadline.Unix(), "{date_short_pretty} at {time}", nil, &fact.Value)
		}
		if fact.Value != "" {
			spans = append(spans, plain("\n"), plain(fact.Label+": "), value)
		}
	}
	return paragraph(spans[1:]...)
}

// endingOf leaves out every reason that was given: those can be erased, and a message cannot.
func endingOf(a *approval.View) string {
	switch a.Status {
	case approval.Decided:
		return "was " + verdictOf(a) + " " + decidersOf(a)
	case approval.Cancelled:
		return "was cancelled by " + notify.Shorten(a.CancelledBy)
	case approval.Revoked:
		return "was " + verdictOf(a) + ", and then revoked by " + notify.Shorten(a.RevokedBy) + unlessUnclaimed(a)
	case approval.Stale:
		return "was " + verdictOf(a) + " " + decidersOf(a) + ", but not claimed in time" + unlessUnclaimed(a)
	case approval.Superseded:
		return "was replaced by a later one"
	case approval.Expired:
		return "expired without a decision"
	case approval.Pending:
	}
	return "is " + string(a.Status)
}

func decidersOf(a *approval.View) string { return wording.ByListed(a.DecidedBy, a.GrantUses, nameList) }

// unlessUnclaimed keeps an approval that was withdrawn from reading as a call that was stopped.
func unlessUnclaimed(a *approval.View) string {
	if a.MayHaveRunUnclaimed() {
		return "; an agent that does not claim may still have run it"
	}
	return ""
}

func verdictOf(a *approval.View) string {
	var verdict string
	var counts []string
	for _, decision := range approval.DecisionTypes() {
		others := slices.DeleteFunc(a.DecisionTypes(), func(other string) bool { return other == string(decision) })
		if count := len(a.Decisions) - len(others); count > 0 {
			verdict = pastOf(decision)
			counts = append(counts, fmt.Sprint(count, " ", verdict))
		}
	}
	if len(counts) == 1 {
		return verdict
	}
	return "decided (" + strings.Join(counts, ", ") + ")"
}

func pastOf(decision approval.DecisionType) string {
	if decision == approval.Edit {
		return "approved with edits"
	}
	return wording.Past(decision)
}

func nameList(names []string) string {
	const maxNamed = 5
	var named []string
	for _, name := range names[:min(len(names), maxNamed)] {
		named = append(named, notify.Shorten(name))
	}
	if more := len(names) - len(named); more > 0 {
		named = append(named, fmt.Sprint("and ", more, " more"))
	}
	return strings.Join(named, ", ")
}
