package admin

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addOriginSettings gives a command the settings of serve that say where the inbox is. Once the
// command runs, the result returns that origin.
func addOriginSettings(cmd *cobra.Command) func() (string, error) {
	var publicURL, listen string
	addSettings(cmd, func(flags *pflag.FlagSet) {
		definePublicURL(flags, &publicURL)
		flags.StringVar(&listen, "listen", defaultListen, "the `address` of the service, for when there is no public URL")
		ignoreVariableWith(flags, "public-url", "listen")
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

// localURL is how to reach a listen address from the same machine.
func localURL(listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		listen = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + listen
}
