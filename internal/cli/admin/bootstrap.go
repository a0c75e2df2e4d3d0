package admin

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/server"
)

const welcome = `
approvald is at %[1]s. This link signs you in to its inbox as the admin, once, within %.0[7]f minutes:

    %[5]s

This is the admin's key, which also signs you in. It is not shown again:

    %[2]s

To look around, fill a separate workspace with requests to decide:

    %[3]s demo%[4]s%[6]s

Or, in a second terminal, be an agent that asks and waits:

    export APPROVALD_URL=%[1]s
    export APPROVALD_KEY=$(%[3]s keys create --role agent --name deploy-bot%[4]s)
    %[3]s ask deploy --args '{"env": "production"}' && echo deploying

Decide it in the inbox, or in a third terminal:

    export APPROVALD_URL=%[1]s APPROVALD_KEY=%[2]s
    %[3]s list
    %[3]s approve ID

`

const welcomeBack = `
The inbox is at %s. Sign in with your key, or get a one-time link:

    %s sign-in-link --name admin%s%s

`

// bootstrap makes the first admin. The key and the link go to stdout, since the log must never hold either.
func bootstrap(ctx context.Context, cmd *cobra.Command, config server.Config) error {
	local := localURL(config.Listener.Addr().String())
	program := shellquote.Word(os.Args[0])
	origin := cmp.Or(config.PublicURL, local)
	hasKeys, err := config.Store.Principals.HasKeys(ctx)
	if err != nil {
		return err
	}
	if hasKeys {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), welcomeBack, origin, program, databaseFlag(cmd), originFlag(origin))
		return err
	}
	op, err := openWorkspace(ctx, config.Store, auth.DefaultWorkspace, createIfMissing)
	if err != nil {
		return err
	}
	key, err := op.service.Directory.CreateKey(ctx, op.caller, auth.Principal{Name: "admin", Role: auth.Admin})
	if err != nil {
		return err
	}
	link, err := newSignInLink(ctx, op, origin, key.Principal)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), welcome,
		local, key.Token, program, databaseFlag(cmd), link, originFlag(origin), auth.LinkLifetime.Minutes())
	return err
}

// originFlag is the flag that makes a command in another terminal print links to this server.
func originFlag(origin string) string {
	if origin == localURL(defaultListen) {
		return ""
	}
	return " --public-url " + shellquote.Word(origin)
}

// databaseFlag is the flag that takes a command in another terminal to this server's data.
func databaseFlag(cmd *cobra.Command) string {
	if cmd.Flag("database-url").Value.String() != "" {
		return " --database-url YOUR_URL" // It may hold a password.
	}
	if dataDir := cmd.Flag("data-dir").Value.String(); dataDir != "" {
		return " --data-dir " + shellquote.Word(dataDir)
	}
	return ""
}
