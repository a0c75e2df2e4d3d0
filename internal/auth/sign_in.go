package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/problem"
)

// The types of the events that signing in and out record. The subject is the principal's name.
const (
	EventSignedIn    = "sign_in.started"
	EventSignedOut   = "sign_in.ended"
	EventLinkCreated = "sign_in.link_created"
)

const (
	// DefaultSignInLifetime is how long a browser stays signed in. Use does not extend it.
	DefaultSignInLifetime = 12 * time.Hour
	// LinkLifetime is how long a one-time link can wait to be used.
	LinkLifetime = 15 * time.Minute
)

// Method is how a person showed who they are.
type Method string

// The methods.
const (
	ByKey      Method = "key"
	ByLink     Method = "link"
	ByProvider Method = "oidc"
)

// SignIn is a browser's session in the inbox, about to be stored. The database keeps only the token's hash.
type SignIn struct {
	Token    string
	Lifetime time.Duration
}

// NewToken makes the secret of a sign-in or of a one-time link.
func NewToken() string { return strings.ToLower(rand.Text() + rand.Text()) }

// TokenFromLink is the token of the sign-in that a link gives to the browser that holds a secret.
// It is the same each time, and nobody without both can work it out.
func TokenFromLink(link, browserSecret string) string {
	mac := hmac.New(sha256.New, []byte(browserSecret))
	mac.Write([]byte(link))
	return hex.EncodeToString(mac.Sum(nil))
}

// CheckMaySignIn refuses an agent, and anybody who is disabled.
func (p Principal) CheckMaySignIn() error {
	switch {
	case p.Role == Agent:
		return problem.New(problem.Forbidden,
			"%s is an agent, and agents cannot sign in; the inbox is for reviewers, viewers and admins", problem.Quote(p.Name))
	case p.Disabled:
		return problem.New(problem.Forbidden, "%s is disabled, and cannot sign in until an admin enables them", problem.Quote(p.Name))
	}
	return nil
}
