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
	"github.com/approvald/approvald/internal/cli/durationflag"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/server"
)

// signInSettings say how people get in to the inbox.
type signInSettings struct {
	publicURL string
	lifetime  time.Duration

	issuer, clientID, clientSecret string
	scopes, workspace, groupsClaim string
	roles, groups                  []string
}

func (s *signInSettings) define(flags *pflag.FlagSet) {
	definePublicURL(flags, &s.publicURL)
	flags.Var(durationflag.New(&s.lifetime, auth.DefaultSignInLifetime, duration.Parse),
		"sign-in-lifetime", "how long a browser stays signed in; at least 1m")
	flags.StringVar(&s.issuer, "oidc-issuer", "",
		"the issuer `URL` of an OpenID Connect provider, exactly as it spells it; https, or http on loopback (default: off)")
	flags.StringVar(&s.clientID, "oidc-client-id", "", "the client `id` that the provider gave approvald")
	flags.StringVar(&s.clientSecret, "oidc-client-secret", "", "that client's `secret`; a public client has none")
	flags.StringVar(&s.scopes, "oidc-scopes", "openid,email,profile", "the `scopes` to ask for, comma-separated; add groups if the provider needs that")
	flags.StringVar(&s.workspace, "oidc-workspace", auth.DefaultWorkspace, "the `workspace` that the provider's people sign in to, which is made if it is new")
	flags.StringVar(&s.groupsClaim, "oidc-groups-claim", "groups",
		"the `claim` whose values are mapped to roles and groups: a string or a list of them, at a path such as realm_access.roles")
	flags.StringSliceVar(&s.roles, "oidc-roles", nil, "the `roles` that values of that claim give, as VALUE=ROLE, comma-separated")
	flags.StringSliceVar(&s.groups, "oidc-groups", nil, "the `groups` that values of that claim give, as VALUE=GROUP, comma-separated")
}

func (s *signInSettings) configure(config *server.Config) (err error) {
	if config.SignInLifetime = s.lifetime; config.SignInLifetime < time.Minute {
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
