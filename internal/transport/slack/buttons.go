package slack

import (
	"encoding/json"
	"slices"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	// reasonInput names both the dialog's one block and the element in it.
	reasonInput    = "reason"
	maxReasonRunes = 3000
)

// subject says what a button or a dialog is about. It grants nothing. Messages outlive releases, so
// its JSON form never changes.
type subject struct {
	WorkspaceID int64  `json:"workspace"`
	ApprovalID  string `json:"approval"`
	Version     int    `json:"version"`
	// Conversation is set for a dialog, whose submission does not say where it was opened.
	Conversation string `json:"conversation,omitempty"`
}

func (s subject) String() string {
	encoded, _ := json.Marshal(s) // It holds only strings and numbers.
	return string(encoded)
}

// readSubject refuses the version 0, with which a ballot would pass for any version.
func readSubject(text string) (s subject, ok bool) {
	err := json.Unmarshal([]byte(text), &s)
	return s, err == nil && s.Version > 0 && ids.Approval.Matches(s.ApprovalID)
}

// offers reports whether Slack may take this decision. One button speaks for every open action.
func offers(a *approval.View, shown *sheet, decision approval.DecisionType) bool {
	return a.DecidableInSlack() && (shown.whole || decision == approval.Reject) &&
		!slices.ContainsFunc(a.Reviews(), func(review approval.Review) bool {
			return review.Open() && !slices.Contains(review.Allowed(), decision)
		})
}

// buttonsOf takes no account of a freeze, since no message is updated at a thaw.
func buttonsOf(a *approval.View, shown *sheet) (buttons []slackapi.BlockElement) {
	about := subject{WorkspaceID: a.WorkspaceID, ApprovalID: a.ID, Version: a.Version}.String()
	add := func(decision approval.DecisionType, text string, style slackapi.Style) {
		if offers(a, shown, decision) {
			buttons = append(buttons, slackapi.NewButtonBlockElement(string(decision), about, label(text)).WithStyle(style))
		}
	}
	add(approval.Approve, "Approve", slackapi.StylePrimary)
	add(approval.Reject, "Reject", slackapi.StyleDanger)
	return buttons
}

// reasonDialog shows nothing of the approval: it must open within 3 s, so it cannot wait for the database.
func reasonDialog(about subject) slackapi.ModalViewRequest {
	field := slackapi.NewPlainTextInputBlockElement(nil, reasonInput)
	field.Multiline = true
	field.MaxLength = maxReasonRunes
	field.FocusOnLoad = true
	input := slackapi.NewInputBlock(reasonInput, label("Reason"), label("The agent is told this."), field)
	input.Optional = true
	return slackapi.ModalViewRequest{
		Type: slackapi.VTModal, CallbackID: string(approval.Reject), PrivateMetadata: about.String(),
		Title: label("Reject the request"), Submit: label("Reject"), Close: label("Back"),
		Blocks: slackapi.Blocks{BlockSet: []slackapi.Block{input}},
	}
}
