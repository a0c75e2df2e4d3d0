package email

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/notify"
)

func TestSettings(t *testing.T) {
	const url, from = "smtp://me:hunter2@mail.example.com", "Approvals <approvals@example.com>"
	for _, c := range []struct{ url, from, want string }{
		{"", "", notify.ErrNotSetUp.Error()},
		{url, "", "needs APPROVALD_SMTP_FROM"},
		{"", from, "needs APPROVALD_SMTP_URL"},
		{url + "/x", from, "APPROVALD_SMTP_URL must"},
		{url, url, "APPROVALD_SMTP_FROM must"},
		{url, from + ",a@b", "APPROVALD_SMTP_FROM must"},
	} {
		_, err := ChannelType().Connect(map[string]string{"smtp-url": c.url, "smtp-from": c.from})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if sender, err := ChannelType().Connect(map[string]string{"smtp-url": url, "smtp-from": from}); sender == nil || err != nil {
		t.Errorf("got %v, %v", sender, err)
	}
}
