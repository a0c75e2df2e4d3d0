package slack

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"

	slackapi "github.com/slack-go/slack"
)

// InteractionsPath is where Slack posts clicks, unless it is in Socket Mode.
const InteractionsPath = "/slack/interactions"

// A payload holds the message that was clicked, escaped twice.
const maxPayloadBytes = 256 << 10

// Serves reports a click that Slack posted. Without a signing secret there are none.
func (cs *Clicks) Serves(r *http.Request) bool {
	return cs.app.config.SigningSecret != "" && r.Method == http.MethodPost && r.URL.Path == InteractionsPath
}

// ServeHTTP takes a signed click. An empty 200 is the acknowledgement, and closes a dialog.
func (cs *Clicks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if status, why := cs.receive(w, r); status != http.StatusOK {
		http.Error(w, why, status)
	}
}

func (cs *Clicks) receive(w http.ResponseWriter, r *http.Request) (status int, why string) {
	verifier, err := slackapi.NewSecretsVerifier(r.Header, cs.app.config.SigningSecret)
	if err != nil {
		return cs.refuseSignature("the signature is missing or malformed, or its time is over 5 minutes from this server's")
	}
	body, err := io.ReadAll(io.TeeReader(http.MaxBytesReader(w, r.Body, maxPayloadBytes), &verifier))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, "the body is too large"
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		return http.StatusRequestTimeout, "the body did not arrive in time"
	} else if err != nil {
		return http.StatusBadRequest, "the body could not be read"
	}
	if verifier.Ensure() != nil {
		return cs.refuseSignature("the signature does not match the signing secret")
	}
	form, err := url.ParseQuery(string(body))
	switch {
	case err != nil:
		return http.StatusBadRequest, "the body is not a form"
	case !cs.accept([]byte(form.Get("payload"))):
		return http.StatusServiceUnavailable, "this replica is busy or stopping"
	}
	return http.StatusOK, ""
}

// refuseSignature logs seldom: an operator must learn of a wrong secret, but anybody can cause this.
func (cs *Clicks) refuseSignature(why string) (int, string) {
	cs.badSignatures.Do(func() { cs.logger.Warn("a request to "+InteractionsPath+" was refused", "cause", why) })
	return http.StatusUnauthorized, why
}
