package admin

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/server"
)

func TestEmailSettings(t *testing.T) {
	const url, from = "smtp://me:hunter2@mail.example.com", "Approvals <approvals@example.com>"
	for settings, want := range map[emailSettings]string{
		{url: url}:                      "needs APPROVALD_SMTP_FROM",
		{from: from}:                    "needs APPROVALD_SMTP_URL",
		{url: url + "/x", from: from}:   "APPROVALD_SMTP_URL must",
		{url: url, from: url}:           "APPROVALD_SMTP_FROM must",
		{url: url, from: from + ",a@b"}: "APPROVALD_SMTP_FROM must",
	} {
		if err := settings.configure(&server.Config{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want %q", settings, err, want)
		}
	}
	for settings, sends := range map[emailSettings]bool{{}: false, {url: url, from: from}: true} {
		var config server.Config
		if err := settings.configure(&config); err != nil || (config.Senders[notify.Email] != nil) != sends {
			t.Errorf("%+v: got %v, %v", settings, config.Senders, err)
		}
	}
}
