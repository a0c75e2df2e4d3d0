// Package slack sends notices to Slack, and takes the clicks on their buttons. It holds no rule of
// its own: a click is the linked person's ballot, and goes through the same use case as any other.
// An agent's text reaches Slack only in text elements of rich text, which Slack does not parse.
package slack

import (
	"cmp"
	"net/http"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/notify"
)

// Config is one Slack app's credentials. It may have an AppToken or a SigningSecret, to receive clicks.
type Config struct {
	BotToken      string
	AppToken      string
	SigningSecret string
	// APIURL ends in a slash. It defaults to Slack's own.
	APIURL string
}

// App is a notify.Sender and a notify.Updater.
type App struct {
	config Config
	http   *http.Client
	api    *slackapi.Client
	// pace is the least time between two messages to a channel. Every other wait is a multiple of it.
	pace time.Duration
}

// New makes an App, without calling Slack.
func New(config Config) *App {
	config.APIURL = cmp.Or(config.APIURL, slackapi.APIURL)
	client := &http.Client{
		Timeout: notify.SendTimeout,
		// The token is in the body, which a redirect would carry to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &App{
		config: config, http: client, pace: time.Second,
		api: slackapi.New(config.BotToken, slackapi.OptionAPIURL(config.APIURL), slackapi.OptionHTTPClient(client)),
	}
}

func (app *App) takesClicks() bool {
	return app.config.AppToken != "" || app.config.SigningSecret != ""
}
