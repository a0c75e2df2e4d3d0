package slack

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

func FuzzAClickNamesOneVersionAndOnlyItsButtonApproves(f *testing.F) {
	about, _ := json.Marshal(subject{WorkspaceID: 1, ApprovalID: "apr_01jabcdefghjkmnpqrstvwxyz0", Version: 1}.String())
	f.Add(`{"type":"block_actions","user":{"id":"U1"},"container":{"channel_id":"C1"},"actions":[{"action_id":"approve","value":` + string(about) + `}]}`)
	f.Add(`{"type":"view_submission","view":{"callback_id":"reject","private_metadata":` + string(about) +
		`,"state":{"values":{"reason":{"reason":{"value":"no \ud800"}}}}}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		c, ok := readClick([]byte(payload))
		if !ok {
			return
		}
		if again, _ := readSubject(c.String()); again != c.subject || c.Version < 1 || !ids.Approval.Matches(c.ApprovalID) {
			t.Fatalf("it is about %+v", c.subject)
		}
		approves := c.decision.Type == approval.Approve && c.decision.Message == "" && !c.wantsDialog
		pressed := strings.Contains(payload, `"approve"`) || strings.Contains(payload, `\u`)
		if approves && !pressed || !approves && c.decision.Type != approval.Reject || !utf8.ValidString(string(c.decision.Message)) {
			t.Fatalf("it decides %+v", c.decision)
		}
	})
}
