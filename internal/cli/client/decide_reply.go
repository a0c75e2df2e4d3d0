package client

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

// decideByReply leaves the meaning of the words to the service, so it takes any reply for one that may approve.
func (f *decideFlags) decideByReply(cmd *cobra.Command, id string) (*approvald.Approval, error) {
	client, approval, err := f.fetch(cmd, id)
	if err != nil {
		return nil, err
	}
	var reply any = f.reply
	if text := strings.TrimSpace(f.reply); !onlyResponds(approval) && (text == "true" || text == "false" || text[0] == '{') {
		value, err := parseJSON("--reply", []byte(text))
		if err != nil {
			return nil, err
		}
		reply = json.RawMessage(value)
	}
	vote := approvald.DecisionType(fmt.Sprintf("the reply %q", f.reply))
	if approval.Version, err = f.versionToVoteOn(cmd, approval, []approvald.DecisionType{vote}); err != nil {
		return nil, err
	}
	return client.Reply(cmd.Context(), approval, reply)
}
