package slack

import (
	"context"
	"net/http"
	"time"

	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"golang.org/x/time/rate"
)

// slack-go's own wait between attempts grows to 5 minutes, during which no button would work.
const maxReconnectPaces = 30

// stayConnected keeps one Socket Mode connection. Slack sends each click down any one of an app's connections.
func (cs *Clicks) stayConnected(ctx context.Context) {
	api := slackapi.New(cs.app.config.BotToken, slackapi.OptionAppLevelToken(cs.app.config.AppToken), slackapi.OptionAPIURL(cs.app.config.APIURL),
		slackapi.OptionHTTPClient(pacedClient{cs.app.http, rate.NewLimiter(rate.Every(2*cs.app.pace), 2)}))
	complaints := rate.Sometimes{Interval: complainEvery}
	wait := cs.app.pace
	announce := true
	for {
		err := cs.listen(ctx, socketmode.New(api), func() {
			if wait = cs.app.pace; announce {
				announce = false
				cs.logger.Info("connected to Slack in Socket Mode")
			}
		})
		if ctx.Err() != nil {
			return
		}
		result := resultOf(err)
		complaints.Do(func() {
			announce = true
			cs.logger.Error("cannot connect to Slack in Socket Mode, and will keep trying", "cause", result.Failure.Cause)
		})
		sleep(ctx, max(wait, min(result.Pause, time.Hour)))
		wait = min(2*wait, maxReconnectPaces*cs.app.pace)
	}
}

// listen returns when an attempt to connect fails. It does not wait for the client, whose handshake cannot be interrupted.
func (cs *Clicks) listen(ctx context.Context, client *socketmode.Client, connected func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- client.RunContext(ctx) }()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-ended:
			return err
		case event := <-client.Events:
			if failure, failed := event.Data.(*slackapi.ConnectionErrorEvent); failed {
				return failure.ErrorObj
			}
			if event.Type == socketmode.EventTypeHello {
				connected()
			} else if request := event.Request; request != nil && request.EnvelopeID != "" && cs.accept(request.Payload) {
				acknowledge(ctx, client, request.EnvelopeID)
			}
		}
	}
}

// acknowledge gives up when Slack has, so that a dead connection's full queue cannot block the events about it.
func acknowledge(ctx context.Context, client *socketmode.Client, envelopeID string) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	_ = client.AckCtx(ctx, envelopeID, nil) // Slack warns the person, and a second click changes nothing.
}

// pacedClient spaces out the calls that open connections, since slack-go replaces a dropped one with no pause.
type pacedClient struct {
	client  *http.Client
	limiter *rate.Limiter
}

func (c pacedClient) Do(request *http.Request) (*http.Response, error) {
	if err := c.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	return c.client.Do(request)
}
