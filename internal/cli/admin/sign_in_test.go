package admin

import (
	"context"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func wantLinkFor(t *testing.T, link, name string) {
	t.Helper()
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(link)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if page, _ := io.ReadAll(response.Body); !strings.Contains(string(page), "Sign in as <bdi>"+name+"</bdi>") {
		t.Errorf("the link shows %s, want it to name %s", page, name)
	}
}

func TestSignInLinkPrintsOnlyALinkAndOnlyForAPerson(t *testing.T) {
	isolate(t)
	replica := servertest.Start(t)
	t.Setenv("APPROVALD_DATABASE_URL", replica.DatabaseURL)
	t.Setenv("APPROVALD_LISTEN", strings.TrimPrefix(replica.URL, "http://"))
	replica.AsPrincipal("acme", auth.Principal{Name: "dana", Role: auth.Reviewer})
	replica.As(auth.Agent, "bot")

	wantLinkFor(t, strings.TrimSuffix(succeed(t, "sign-in-link", "--name", "dana", "--workspace", "acme"), "\n"), "dana")
	link := succeed(t, "sign-in-link", "--name", "dana", "--workspace", "acme", "--public-url", "HTTPS://Approvals.example:443/")
	if !regexp.MustCompile(`^https://approvals\.example/sign-in/link\?token=\w+\n$`).MatchString(link) {
		t.Errorf("got %q", link)
	}
	refuse(t, "no principal named", "sign-in-link", "--name", "dana")
	refuse(t, "agents cannot sign in", "sign-in-link", "--name", "bot")
	succeed(t, "principals", "update", "dana", "--workspace", "acme", "--disable")
	refuse(t, "is disabled", "sign-in-link", "--name", "dana", "--workspace", "acme")
}

func TestBootstrapPrintsALinkAtFirstAndLaterHowToGetOne(t *testing.T) {
	isolate(t)
	replica := servertest.Start(t)
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	start := func(cmd *cobra.Command) string {
		var out strings.Builder
		cmd.SetOut(&out)
		if err := bootstrap(t.Context(), cmd, server.Config{Store: replica.Store, Listener: listener, PublicURL: replica.URL}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}

	first := start(serveCommand())
	wantLinkFor(t, regexp.MustCompile(`\S+token=\w+`).FindString(first), "admin")
	if !strings.Contains(first, " demo --public-url "+replica.URL+"\n") || strings.Contains(first, "%!") {
		t.Errorf("the first start printed %s", first)
	}
	later := start(serveCommand())
	if !strings.Contains(later, "sign-in-link --name admin --public-url "+replica.URL+"\n") || strings.Contains(later, "token=") {
		t.Errorf("a later start printed %s", later)
	}
}

func TestBadSignInSettingsStopServe(t *testing.T) {
	isolate(t)
	refuse(t, "a path prefix is not supported", "serve", "--public-url", "https://ops.example/approvald")
	refuse(t, "APPROVALD_PUBLIC_URL", "serve", "--public-url", "ops.example")
	refuse(t, "APPROVALD_SIGN_IN_LIFETIME", "serve", "--sign-in-lifetime", "0s")
	t.Setenv("APPROVALD_OIDC_CLIENT_SECRET", "hush")
	refuse(t, "need APPROVALD_OIDC_ISSUER", "serve")
	refuse(t, "must be an https URL", "serve", "--oidc-issuer", "http://id.example")
	t.Setenv("APPROVALD_OIDC_ISSUER", "https://id.example")
	refuse(t, "APPROVALD_OIDC_CLIENT_ID", "serve")
	t.Setenv("APPROVALD_OIDC_CLIENT_ID", "approvald")
	refuse(t, "needs APPROVALD_PUBLIC_URL", "serve")
	t.Setenv("APPROVALD_PUBLIC_URL", "https://ops.example")
	refuse(t, "not a person's role", "serve", "--oidc-roles", "bots=agent")
	refuse(t, "VALUE=ROLE", "serve", "--oidc-roles", "=admin")
	refuse(t, "VALUE=GROUP", "serve", "--oidc-groups", "finance")
	t.Setenv("APPROVALD_OIDC_ROLES", `"cn=ops,dc=example=admin", staff=reviewer`)
	refuse(t, "APPROVALD_OIDC_GROUPS: a group's name", "serve", "--oidc-groups", "fin=")
}
