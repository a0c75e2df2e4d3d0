package client

import "testing"

func TestTheHintToTestAChannelKeepsItsNameText(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	for name, words := range map[string]string{"ops": "ops", "$(date) it's": `'$(date) it'\''s'`, "--json": "-- --json"} {
		execute(t.Context(), t, "", nil, "channels", "create", "--url", ws.url, "--key", ws.Admin.Key, "--type", "email", "--to", "a@example.com", "--", name).
			want(0, "approvald channels test "+words+"\n")
	}
}
