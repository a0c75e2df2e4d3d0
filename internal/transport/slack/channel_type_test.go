package slack

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/notify"
)

func TestSettings(t *testing.T) {
	t.Parallel()
	const bot, app, secret = "xoxb-hush", "xapp-hush", "hush"
	for settings, want := range map[Config]string{
		{}:                                     notify.ErrNotSetUp.Error(),
		{BotToken: bot}:                        "",
		{BotToken: bot, AppToken: app}:         "",
		{BotToken: bot, SigningSecret: secret}: "",
		{BotToken: bot, APIURL: "http://[::1]:9"}: "",
		{AppToken: app}:                                         "need APPROVALD_SLACK_BOT_TOKEN",
		{BotToken: app, AppToken: bot}:                          "swapped",
		{BotToken: "xoxp-hush"}:                                 "must begin with xoxb-",
		{BotToken: "xoxe.xoxb-hush"}:                            "expires",
		{BotToken: bot + "\nx"}:                                 "copy it again",
		{BotToken: bot, AppToken: secret}:                       "must begin with xapp-",
		{BotToken: bot, SigningSecret: app}:                     "is a token",
		{BotToken: bot, AppToken: app, SigningSecret: secret}:   "not both",
		{BotToken: bot, APIURL: "http://slack.example/api/"}:    "https",
		{BotToken: bot, APIURL: "https://u:hush@slack.example"}: "https",
	} {
		sender, err := ChannelType().Connect(map[string]string{
			"slack-bot-token": settings.BotToken, "slack-app-token": settings.AppToken,
			"slack-signing-secret": settings.SigningSecret, "slack-api-url": settings.APIURL,
		})
		switch {
		case want == "" && (err != nil || sender == nil):
			t.Errorf("%+v: got %v", settings, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush")):
			t.Errorf("%+v: got %v, want %q and no secret", settings, err, want)
		}
	}
}
