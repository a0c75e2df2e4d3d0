package admin

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web"
)

func signInLinkCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "sign-in-link --name NAME", Args: cobra.NoArgs,
		Short: "Make a one-time link that signs a person in to the inbox",
		Long: fmt.Sprintf("Make a link that signs a person in to the inbox. It works once, within %.0f minutes.\n"+
			"Its address comes from the public URL, or else from --listen, and a flag beats a variable.\n"+
			"The link, and only the link, goes to stdout.", auth.LinkLifetime.Minutes()),
		Example: "  approvald sign-in-link --name dana",
	}
	cmd.Flags().StringVar(&name, "name", "", "the person's `name`")
	_ = cmd.MarkFlagRequired("name")
	findOrigin := AddOriginSettings(cmd)
	return inWorkspace(cmd, nil, func(cmd *cobra.Command, admin workspaceAdmin, _ []string) error {
		origin, err := findOrigin()
		if err != nil {
			return err
		}
		link, err := SignInLink(cmd.Context(), admin.Directory, admin.caller, origin, name)
		if err == nil {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
		}
		return err
	})
}

// SignInLink makes a one-time link for a person in the caller's workspace.
func SignInLink(ctx context.Context, directory *service.Directory, caller auth.Caller, origin, name string) (string, error) {
	token, err := directory.CreateLink(ctx, caller, name)
	if err != nil {
		return "", err
	}
	return web.SignInLink(origin, token), nil
}

// AddOriginSettings gives a command the settings of serve that say where the inbox is. Once the
// command runs, the result returns that origin.
func AddOriginSettings(cmd *cobra.Command) func() (string, error) {
	var publicURL, listen string
	addSettings(cmd, func(flags *pflag.FlagSet) {
		definePublicURL(flags, &publicURL)
		flags.StringVar(&listen, "listen", defaultListen, "the `address` of the service, for when there is no public URL")
		yieldTo(flags, "public-url", "listen")
	})
	return func() (string, error) {
		origin, err := parsePublicURL(publicURL)
		return cmp.Or(origin, localURL(listen)), err
	}
}

func definePublicURL(flags *pflag.FlagSet, publicURL *string) {
	flags.StringVar(publicURL, "public-url", "", "the `origin` at which people reach the inbox and to which notices link, such as https://approvals.example.com")
}

// parsePublicURL spells an origin as browsers do, since it is compared with their Origin header.
func parsePublicURL(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	parsed, err := url.Parse(text)
	if err != nil || (parsed.Scheme != "http" && parsed.Scheme != "https") || parsed.Hostname() == "" ||
		parsed.User != nil || strings.ContainsAny(text, "?#") {
		return "", fmt.Errorf("APPROVALD_PUBLIC_URL is %q; use an origin such as https://approvals.example.com", text)
	}
	if parsed.Path != "" && parsed.Path != "/" {
		return "", fmt.Errorf("APPROVALD_PUBLIC_URL has the path %q, and a path prefix is not supported; give approvald a host name of its own",
			parsed.Path)
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort), nil
}
