package oidc

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
)

// FlowLifetime is how long a person may spend at the provider.
const FlowLifetime = 15 * time.Minute

const sealedAs = "oidc flow"

// Flow is the state of one sign-in while the browser is away at the provider. The browser carries it,
// encrypted. That binds it to the browser, lets any replica finish it, and gives a stranger no way to
// fill a table.
type Flow struct {
	State, Nonce, Verifier string
	// Callback is where the provider sends the browser, and Next is the page that it goes on to.
	Callback, Next string
	Expires        time.Time
}

// NewFlow begins a trip.
func NewFlow(callback, next string) Flow {
	return Flow{
		State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(),
		Callback: callback, Next: next, Expires: time.Now().Add(FlowLifetime),
	}
}

// Seal returns the flow as a cookie's value.
func (f Flow) Seal(box *secrets.Box) string {
	fields := url.Values{
		"state": {f.State}, "nonce": {f.Nonce}, "verifier": {f.Verifier},
		"callback": {f.Callback}, "expires": {strconv.FormatInt(f.Expires.Unix(), 10)},
	}
	// Next is not escaped, which could make it too long for a cookie.
	return base64.RawURLEncoding.EncodeToString(box.Encrypt(fields.Encode()+" "+f.Next, sealedAs))
}

// OpenFlow returns the sealed flow if it is still good, and is the one that state came back from.
func OpenFlow(box *secrets.Box, sealed, state string) (Flow, error) {
	flow, err := unseal(box, sealed)
	if err != nil || subtle.ConstantTimeCompare([]byte(flow.State), []byte(state)) != 1 || time.Now().After(flow.Expires) {
		return Flow{}, problem.New(problem.Unauthenticated,
			"this sign-in took too long, was already used, or began in another browser or tab; start again")
	}
	return flow, nil
}

func unseal(box *secrets.Box, sealed string) (Flow, error) {
	encrypted, err := base64.RawURLEncoding.DecodeString(sealed)
	if err != nil {
		return Flow{}, err
	}
	text, err := box.Decrypt(encrypted, sealedAs)
	if err != nil {
		return Flow{}, err
	}
	query, next, _ := strings.Cut(text, " ")
	fields, err := url.ParseQuery(query)
	if err != nil {
		return Flow{}, err
	}
	expires, err := strconv.ParseInt(fields.Get("expires"), 10, 64)
	return Flow{
		State: fields.Get("state"), Nonce: fields.Get("nonce"), Verifier: fields.Get("verifier"),
		Callback: fields.Get("callback"), Next: next, Expires: time.Unix(expires, 0),
	}, err
}
