package admin

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/slack"
)

// slackSettings connect the service to one Slack app. No error quotes any of them.
type slackSettings slack.Config

func (s *slackSettings) define(flags *pflag.FlagSet) {
	flags.StringVar(&s.BotToken, "slack-bot-token", "", "a Slack app's bot token, to send to Slack; off by default")
	flags.StringVar(&s.AppToken, "slack-app-token", "", "its app-level token, to take clicks in Socket Mode")
	flags.StringVar(&s.SigningSecret, "slack-signing-secret", "", "its signing secret, to take clicks at "+slack.InteractionsPath)
	flags.StringVar(&s.APIURL, "slack-api-url", "", "address of Slack's Web API, if it is not https://slack.com/api/")
	yieldTo(flags, "slack-app-token", "slack-signing-secret")
	yieldTo(flags, "slack-signing-secret", "slack-app-token")
}

func (s *slackSettings) configure(config *server.Config) error {
	if *s == (slackSettings{}) {
		return nil
	}
	if err := s.check(); err != nil {
		return err
	}
	app := slack.Config(*s)
	if app.APIURL != "" {
		app.APIURL = strings.TrimSuffix(app.APIURL, "/") + "/"
	}
	config.Slack = slack.New(app)
	return nil
}

func (s *slackSettings) check() error {
	const botPrefix, appPrefix = "xoxb-", "xapp-"
	switch {
	case s.BotToken == "":
		return errors.New("the other APPROVALD_SLACK_* settings need APPROVALD_SLACK_BOT_TOKEN")
	case strings.HasPrefix(s.BotToken, appPrefix) && strings.HasPrefix(s.AppToken, botPrefix):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN and APPROVALD_SLACK_APP_TOKEN are swapped")
	case strings.HasPrefix(s.BotToken, "xoxe"):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN is a token that expires; use an app without token rotation")
	case !strings.HasPrefix(s.BotToken, botPrefix):
		return errors.New("APPROVALD_SLACK_BOT_TOKEN must begin with xoxb-; it is under OAuth & Permissions in the app's settings")
	case s.AppToken != "" && !strings.HasPrefix(s.AppToken, appPrefix):
		return errors.New("APPROVALD_SLACK_APP_TOKEN must begin with xapp-; make one under Basic Information in the app's settings")
	case strings.HasPrefix(s.SigningSecret, "xox"), strings.HasPrefix(s.SigningSecret, appPrefix):
		return errors.New("APPROVALD_SLACK_SIGNING_SECRET is a token; the signing secret is under Basic Information in the app's settings")
	case strings.ContainsFunc(s.BotToken+s.AppToken+s.SigningSecret, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }):
		return errors.New("a Slack token or the signing secret holds a space, a quote or an unusual character; copy it again")
	case s.AppToken != "" && s.SigningSecret != "":
		return errors.New("set APPROVALD_SLACK_APP_TOKEN for Socket Mode or APPROVALD_SLACK_SIGNING_SECRET for HTTP, not both; an app uses only one")
	case s.APIURL != "" && !isSlackAPI(s.APIURL):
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
