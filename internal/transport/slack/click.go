package slack

import (
	"encoding/json"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// click is a press of one of this package's buttons, in a message or in the dialog.
type click struct {
	subject
	member string
	// trigger is the same in every delivery of one click.
	trigger  string
	decision approval.Decision
	// wantsDialog marks the Reject in a message, which only asks for the reason.
	wantsDialog bool
}

// interaction is the little that is read of Slack's payload. Its response_url is never used.
type interaction struct {
	Type      string `json:"type"`
	TriggerID string `json:"trigger_id"`
	User      struct {
		ID string `json:"id"`
	} `json:"user"`
	Container struct {
		ChannelID string `json:"channel_id"`
	} `json:"container"`
	Actions []struct {
		ActionID approval.DecisionType `json:"action_id"`
		Value    string                `json:"value"`
	} `json:"actions"`
	View struct {
		CallbackID      approval.DecisionType `json:"callback_id"`
		PrivateMetadata string                `json:"private_metadata"`
		State           struct {
			Values map[string]map[string]struct {
				Value string `json:"value"`
			} `json:"values"`
		} `json:"state"`
	} `json:"view"`
}

// readClick reports false for any other payload.
func readClick(payload []byte) (c click, ok bool) {
	var in interaction
	if json.Unmarshal(payload, &in) != nil {
		return c, false
	}
	c.member = in.User.ID
	c.trigger = in.TriggerID
	switch {
	case in.Type == "block_actions" && len(in.Actions) == 1:
		c.subject, ok = readSubject(in.Actions[0].Value)
		c.Conversation = in.Container.ChannelID
		c.decision.Type = in.Actions[0].ActionID
		c.wantsDialog = c.decision.Type == approval.Reject
		return c, ok && (c.wantsDialog || c.decision.Type == approval.Approve)
	case in.Type == "view_submission" && in.View.CallbackID == approval.Reject:
		c.subject, ok = readSubject(in.View.PrivateMetadata)
		c.decision = approval.Decision{Type: approval.Reject, Message: rawjson.Text(in.View.State.Values[reasonInput][reasonInput].Value)}
	}
	return c, ok
}
