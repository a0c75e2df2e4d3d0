package client

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/cli/durationflag"
	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/internal/gate/conceal"
	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// gateFlags has no --key, which a child process could read in the process list.
type gateFlags struct {
	url, file, listen, stateDir string
	timeout, wait               time.Duration
	env, ungated, dropArguments []string
	check                       bool
}

func gateCommand() *cobra.Command {
	var f gateFlags
	cmd := &cobra.Command{
		Use:   "gate [flags] (--config FILE | -- COMMAND [ARGS...])",
		Short: "Front MCP servers, and ask before their tools run",
		Long: `Serve the tools, resources and prompts of other MCP servers, and ask for approval before a tool runs.
Every tool is gated unless you say that it is not. APPROVALD_KEY must be an agent's.
See docs/guides/gate.md.`,
		Example: `  approvald gate --ungated read_text_file -- npx -y @modelcontextprotocol/server-filesystem /srv/notes
  approvald gate --config gate.yaml --check
  approvald gate --config gate.yaml --listen 8090`,
		RunE: f.run,
	}
	cmd.AddCommand(gateLoginCommand())
	flags := cmd.Flags()
	flags.SetInterspersed(false) // What follows the command is its own.
	flags.StringVar(&f.file, "config", "", "read the upstreams from this YAML `file`")
	flags.BoolVar(&f.check, "check", false, "check the service, the key and the tools, print the tools, and exit")
	flags.StringVar(&f.listen, "listen", "", "serve HTTP and SSE at this port or `address`, in place of stdio")
	flags.Var(durationflag.New(&f.timeout, 0, duration.ParseDeadline), "timeout",
		"deny a call that nobody decides within this `duration` (default: 5m)")
	flags.Var(durationflag.New(&f.wait, 0, duration.ParseDeadline), "wait",
		"say that a call is still pending after this `duration` (default: 4s, or 45s for clients known to wait a minute)")
	flags.StringVar(&f.stateDir, "state-dir", "", "keep logins and unsent results in this `folder` (default: gate, in the data directory)")
	flags.StringSliceVar(&f.dropArguments, "drop-arguments", nil, "remove the top-level arguments of these `names` from each call")
	flags.StringSliceVar(&f.ungated, "ungated", nil, "with a COMMAND, let these `tools` through unasked")
	flags.StringSliceVar(&f.env, "env", nil, "with a COMMAND, pass it the variables of these `names`")
	flags.StringVar(&f.url, "url", "", urlUsage)
	return cmd
}

func (f *gateFlags) run(cmd *cobra.Command, command []string) error {
	if !signal.Ignored(syscall.SIGHUP) { // Its children are out of a closing terminal's reach, so it must stop them.
		ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
		defer stop()
		cmd.SetContext(ctx)
	}
	if err := conceal.Process(); err != nil {
		return err
	}
	settings, err := f.settings(command)
	if err != nil {
		return err
	}
	if os.Getenv("APPROVALD_KEY") == "" {
		return errors.New("no key: set APPROVALD_KEY to an agent's; `approvald keys create` makes one")
	}
	started, err := gate.Start(cmd.Context(), settings, gate.Options{
		URL: cmp.Or(f.url, os.Getenv("APPROVALD_URL"), approvald.DefaultURL), Key: os.Getenv("APPROVALD_KEY"),
		CheckSchema: func(schema rawjson.Value) error { return new(argschema.Checker).Check(schema) },
		Stderr:      cmd.ErrOrStderr(),
	})
	if err != nil {
		return err
	}
	defer started.Close()
	// A write to a client that has left would end the process, with a run's outcome unreported.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if settings.Listen == "" && !f.check {
		return started.ServeStdio(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	tools, err := started.Check(cmd.Context())
	if err != nil {
		return err
	}
	if f.check {
		return printGatedTools(cmd, tools)
	}
	listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", settings.Listen)
	if err != nil {
		return err
	}
	note(cmd, "The gate is listening on http://%s/mcp, with SSE at /sse.", listener.Addr())
	return started.Serve(cmd.Context(), listener)
}

func (f *gateFlags) settings(command []string) (settings *config.Config, err error) {
	switch {
	case (f.file == "") == (len(command) == 0):
		return nil, errors.New("give either --config FILE, or an MCP server's command after --")
	case f.file == "":
		settings, err = config.ForCommand(command, f.env, f.ungated)
	case len(f.env)+len(f.ungated) > 0:
		return nil, errors.New("--env and --ungated go with a command; in the file, each upstream has env and tools")
	default:
		settings, err = config.Load(f.file)
	}
	if err != nil {
		return nil, err
	}
	for _, name := range f.dropArguments {
		if _, err := config.ParseArgument(name); err != nil {
			return nil, fmt.Errorf("--drop-arguments %w", err)
		}
	}
	settings.DropEverywhere(f.dropArguments)
	settings.Timeout = cmp.Or(f.timeout, settings.Timeout)
	settings.Wait = cmp.Or(f.wait, settings.Wait)
	return settings, cmp.Or(
		override(&settings.StateDir, "--state-dir", f.stateDir, config.ParseStateDir),
		override(&settings.Listen, "--listen", f.listen, config.ParseListen))
}

func override(setting *string, flag, text string, parse func(string) (string, error)) (err error) {
	if text == "" {
		return nil
	}
	if *setting, err = parse(text); err != nil {
		return fmt.Errorf("%s %w", flag, err)
	}
	return nil
}

func printGatedTools(cmd *cobra.Command, tools []gate.Tool) error {
	for _, tool := range tools {
		treatment := "not gated"
		if tool.Gated {
			treatment = "gated"
		}
		if tool.Edit {
			treatment += ", with edits"
		}
		if tool.ReviewResult {
			treatment += ", and its result is reviewed"
		}
		if err := say(cmd, "%s: %s is %s", tool.Upstream, tool.Name, treatment); err != nil {
			return err
		}
	}
	return nil
}
