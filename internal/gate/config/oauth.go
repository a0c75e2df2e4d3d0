package config

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/approvald/approvald/internal/platform/problem"
)

// OAuth is what a login cannot find out for itself. Most servers need none of it.
type OAuth struct {
	// ClientID is that of a client registered by hand. Without it the gate registers itself.
	ClientID     string
	ClientSecret string
	// Scopes replace those that the server asks for.
	Scopes []string
	// CallbackPort is where the browser returns to, or zero for any free port.
	CallbackPort uint16
}

// HasCredentials reports whether the settings fill the Authorization header, which leaves no room for a login.
func (u Upstream) HasCredentials() bool {
	for name := range u.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	address, err := url.Parse(u.URL)
	return err == nil && address.User != nil
}

func (r *reader) oauth(block field) (o OAuth) {
	given := r.object(block, "settings, such as {client_id: abc}", map[string]func(field){
		"client_id":     func(f field) { o.ClientID = parsed(r, f, parseCredential) },
		"client_secret": func(f field) { o.ClientSecret = parsed(r, f, parseCredential) },
		"scopes":        func(f field) { o.Scopes = r.list(f, "a list of scopes, such as [read, write]", parseScope) },
		"callback_port": func(f field) { o.CallbackPort = parsed(r, f, parsePort) },
	})
	if _, named := given["client_id"]; !named {
		r.refuseAny(given, "needs a client_id", "client_secret")
	}
	return o
}

func parseCredential(text string) (string, error) {
	text, err := expand(text)
	if err == nil && text == "" {
		return "", errors.New("is empty")
	}
	return text, err
}

func parseScope(text string) (string, error) {
	if text == "" || strings.ContainsFunc(text, unicode.IsSpace) {
		return "", fmt.Errorf("must have one scope in each item, not %s", problem.Quote(text))
	}
	return text, nil
}

func parsePort(text string) (uint16, error) {
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("must be a port from 1 to 65535, not %s", problem.Quote(text))
	}
	return uint16(port), nil
}
