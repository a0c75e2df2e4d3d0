package slack

import (
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/approvald/approvald/internal/notify"
)

// Type is the name of Slack's ChannelType.
const Type notify.Type = "slack"

// ChannelType is a channel that posts to one conversation in Slack. Its sender is an *App.
func ChannelType() notify.ChannelType {
	return notify.ChannelType{
		Name:  Type,
		Label: "Slack",
		Destination: notify.Destination{
			Label: "Slack channel’s id", Hint: "One channel’s id, such as C0123ABCD, from the foot of its details in Slack.", Check: checkConversation,
		},
		ShowsContent: true,
		Settings: []notify.Setting{
			{Name: "slack-bot-token", Usage: "a Slack app's bot token, to send to Slack; off by default"},
			{Name: "slack-app-token", Usage: "its app-level token, to take clicks in Socket Mode", Rival: "slack-signing-secret"},
			{Name: "slack-signing-secret", Usage: "its signing secret, to take clicks at " + InteractionsPath, Rival: "slack-app-token"},
			{Name: "slack-api-url", Usage: "address of Slack's Web API, if it is not https://slack.com/api/"},
		},
		Connect:   connect,
		SetUpHint: "the service is not connected to Slack; start it with APPROVALD_SLACK_BOT_TOKEN",
	}
}

var conversationID = regexp.MustCompile(`^[CGDUW][A-Z0-9]{6,30}$`)

func checkConversation(to string) error {
	if !conversationID.MatchString(to) {
		return errors.New("must be a Slack channel's id, such as C0123ABCD; it is at the foot of the channel's details")
	}
	return nil
}

func connect(settings map[string]string) (notify.Sender, error) {
	config := Config{
		BotToken:      settings["slack-bot-token"],
		AppToken:      settings["slack-app-token"],
		SigningSecret: settings["slack-signing-secret"],
		APIURL:        settings["slack-api-url"],
	}
	if config == (Config{}) {
		return nil, notify.ErrNotSetUp
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	if config.APIURL != "" {
		config.APIURL = strings.TrimSuffix(config.APIURL, "/") + "/"
	}
	return New(config), nil
}

// check quotes none of the settings, which are secrets.
func (c Config) check() error {
	const botPrefix, appPrefix = "xoxb-", "xapp-"
	switch {
	case c.BotToken == "":
		return errors.New("the other APPROVALD_SLACK_* settings need APPROVALD_SLACK_BOT_TOKEN")
	case strings.HasPrefix(c.BotToken, appPrefix) && strings.HasPrefix(c.AppToken, botPrefix):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN and APPROVALD_SLACK_APP_TOKEN are swapped")
	case strings.HasPrefix(c.BotToken, "xoxe"):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN is a token that expires; use an app without token rotation")
	case !strings.HasPrefix(c.BotToken, botPrefix):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN must begin with xoxb-; it is under OAuth & Permissions in the app's settings")
	case c.AppToken != "" && !strings.HasPrefix(c.AppToken, appPrefix):
		return errors.New("APPROVALD_SLACK_APP_TOKEN must begin with xapp-; make one under Basic Information in the app's settings")
	case strings.HasPrefix(c.SigningSecret, "xox"), strings.HasPrefix(c.SigningSecret, appPrefix):
		return errors.New("APPROVALD_SLACK_SIGNING_SECRET is a token; the signing secret is under Basic Information in the app's settings")
	case strings.ContainsFunc(c.BotToken+c.AppToken+c.SigningSecret, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }):
		return errors.New("a Slack token or the signing secret holds a space, a quote or an unusual character; copy it again")
	case c.AppToken != "" && c.SigningSecret != "":
		return errors.New("set APPROVALD_SLACK_APP_TOKEN for Socket Mode or APPROVALD_SLACK_SIGNING_SECRET for HTTP, not both; an app uses only one")
	case c.APIURL != "" && !isSlackAPI(c.APIURL):
		return errors.New("APPROVALD_SLACK_API_URL must be an https URL, such as https://slack-gov.com/api/; http is only for loopback")
	}
	return nil
}

// isSlackAPI refuses plain HTTP across a network, since every call carries a token.
func isSlackAPI(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(text, "?#") {
		return false
	}
	loopback := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
	return parsed.Scheme == "https" || parsed.Scheme == "http" && loopback
}
