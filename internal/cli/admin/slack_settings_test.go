package admin

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/server"
)

func TestSlackSettings(t *testing.T) {
	t.Parallel()
	const bot, app, secret = "xoxb-hush", "xapp-hush", "hush"
	for settings, want := range map[slackSettings]string{
		{}:                                     "",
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
		var config server.Config
		switch err := settings.configure(&config); {
		case want == "" && (err != nil || (config.Slack != nil) != (settings.BotToken != "")):
			t.Errorf("%+v: got %v", settings, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush")):
			t.Errorf("%+v: got %v, want %q and no secret", settings, err, want)
		}
	}
}
