package client

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/gate/oauth"
	"github.com/approvald/approvald/internal/platform/problem"
)

func gateLoginCommand() *cobra.Command {
	var f gateFlags
	cmd := &cobra.Command{
		Use:   "login UPSTREAM --config FILE",
		Short: "Log the gate in to an upstream that needs OAuth",
		Long: `Open the upstream's login page, and store the tokens for this user's gates, which refresh them.
It needs no key and no service. BROWSER names the program that opens the page.`,
		Example:           "  approvald gate login billing --config gate.yaml",
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              f.login,
	}
	cmd.Flags().StringVar(&f.file, "config", "", "read the upstream from this YAML `file`")
	cmd.Flags().StringVar(&f.stateDir, "state-dir", "", "keep the login in this `folder`, which must be the gate's")
	return cmd
}

func (f *gateFlags) login(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || f.file == "" {
		return errors.New("give one upstream's name and the gate's file: approvald gate login UPSTREAM --config FILE")
	}
	settings, err := f.settings(nil)
	if err != nil {
		return err
	}
	upstream, err := upstreamNamed(settings, args[0])
	if err != nil {
		return fmt.Errorf("%s: %w", f.file, err)
	}
	stored, err := oauth.Login(cmd.Context(), settings, upstream, func(address string) {
		note(cmd, "To log in to %s, open this address in a browser on this machine:", upstream.Name)
		note(cmd, "%s", address)
		openBrowser(address)
	})
	if err != nil {
		return fmt.Errorf("no login to %s: %w", upstream.Name, err)
	}
	if !stored.Refreshable {
		note(cmd, "The server gave no refresh token, so you will have to log in again when this one expires.")
	}
	return say(cmd, "Logged in to %s. To log out, delete %s", upstream.Name, stored.Path)
}

func upstreamNamed(settings *config.Config, name string) (config.Upstream, error) {
	var names []string
	for _, upstream := range settings.Upstreams {
		if upstream.Name == name {
			return upstream, nil
		}
		names = append(names, upstream.Name)
	}
	return config.Upstream{}, fmt.Errorf("%s is not an upstream; %s", problem.Quote(name), problem.Suggest(name, names))
}

// openBrowser may fail unremarked, since the address has been printed.
func openBrowser(address string) {
	opener := exec.Command(cmp.Or(os.Getenv("BROWSER"), "xdg-open"), address)
	switch {
	case os.Getenv("BROWSER") != "":
	case runtime.GOOS == "darwin":
		opener = exec.Command("open", address)
	case runtime.GOOS == "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	}
	go func() { _ = opener.Run() }()
}
