package admin

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/server"
)

// signInSettings say how people get in to the inbox.
type signInSettings struct {
	publicURL string
	lifetime  period

	issuer, clientID, clientSecret string
	scopes, workspace, groupsClaim string
	roles, groups                  []string
}

func (s *signInSettings) define(flags *pflag.FlagSet) {
	definePublicURL(flags, &s.publicURL)
	s.lifetime = period(auth.DefaultSignInLifetime)
	flags.Var(&s.lifetime, "sign-in-lifetime", "how long a browser stays signed in")
	flags.StringVar(&s.issuer, "oidc-issuer", "", "issuer URL of an OpenID Connect provider; off by default")
	flags.StringVar(&s.clientID, "oidc-client-id", "", "approvald's client id at the provider")
	flags.StringVar(&s.clientSecret, "oidc-client-secret", "", "its secret, unless it is a public client")
	flags.StringVar(&s.scopes, "oidc-scopes", "openid,email,profile", "comma-separated scopes to ask for")
	flags.StringVar(&s.workspace, "oidc-workspace", auth.DefaultWorkspace, "workspace that the provider's people sign in to")
	flags.StringVar(&s.groupsClaim, "oidc-groups-claim", "groups", "claim whose values are mapped to roles and groups")
	flags.StringSliceVar(&s.roles, "oidc-roles", nil, "comma-separated VALUE=ROLE; nobody gets a role by default")
	flags.StringSliceVar(&s.groups, "oidc-groups", nil, "comma-separated VALUE=GROUP")
}

func (s *signInSettings) configure(config *server.Config) (err error) {
	if config.SignInLifetime = time.Duration(s.lifetime); config.SignInLifetime < time.Minute {
		return errors.New("APPROVALD_SIGN_IN_LIFETIME must be at least 1m")
	}
	if config.PublicURL, err = parsePublicURL(s.publicURL); err != nil {
		return err
	}
	if s.issuer != "" {
		config.Provider, err = s.provider()
	} else if s.clientID != "" || s.clientSecret != "" || len(s.roles)+len(s.groups) > 0 {
		err = errors.New("the other APPROVALD_OIDC_* settings need APPROVALD_OIDC_ISSUER")
	}
	return err
}

func (s *signInSettings) provider() (_ *oidc.Provider, err error) {
	workspace := strings.TrimSpace(s.workspace)
	switch {
	case !isIssuer(s.issuer):
		return nil, errors.New("APPROVALD_OIDC_ISSUER must be an https URL, such as https://id.example.com; http is only for loopback")
	case s.clientID == "":
		return nil, errors.New("APPROVALD_OIDC_ISSUER needs APPROVALD_OIDC_CLIENT_ID")
	case s.publicURL == "":
		return nil, errors.New("APPROVALD_OIDC_ISSUER needs APPROVALD_PUBLIC_URL, which is where the provider sends people back to")
	case s.groupsClaim == "":
		return nil, errors.New("APPROVALD_OIDC_GROUPS_CLAIM must not be empty")
	}
	if err := ids.CheckName(workspace); err != nil {
		return nil, fmt.Errorf("APPROVALD_OIDC_WORKSPACE %w", err)
	}
	mapping := oidc.Mapping{Claim: s.groupsClaim}
	if mapping.Roles, err = oidc.ParseRoles(s.roles); err != nil {
		return nil, fmt.Errorf("APPROVALD_OIDC_ROLES: %w", err)
	}
	if mapping.Groups, err = oidc.ParseGroups(s.groups); err != nil {
		return nil, fmt.Errorf("APPROVALD_OIDC_GROUPS: %w", err)
	}
	return oidc.New(oidc.Config{
		Issuer: s.issuer, ClientID: s.clientID, ClientSecret: s.clientSecret, Workspace: workspace,
		Scopes: strings.Fields(strings.ReplaceAll(s.scopes, ",", " ")), Mapping: mapping, Timeout: oidc.DefaultTimeout,
	}), nil
}

// isIssuer refuses plain HTTP across a network, where anybody on the way could swap the signing keys.
func isIssuer(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil {
		return false
	}
	loopback := parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback()
	return parsed.Scheme == "https" || parsed.Scheme == "http" && loopback
}
