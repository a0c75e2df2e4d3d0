package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// manual is what cli.md shows.
type manual struct {
	Introduction string
	Groups       []commandGroup
}

// commandGroup is the commands under one heading of `approvald --help`, each followed by its subcommands.
type commandGroup struct {
	Title    string
	Commands []command
}

type command struct {
	// Name is the words after "approvald", such as "keys create".
	Name    string
	Summary string
	Usage   string
	Help    string
	Example string
	Flags   []flag
	// Settings are the flags that settings.md describes, which would otherwise be repeated for each command.
	Settings []flag
}

func newManual(root *cobra.Command, settings []flag) manual {
	page := manual{Introduction: root.Long}
	for _, group := range slices.Concat(root.Groups(), []*cobra.Group{{Title: "Other commands"}}) {
		var commands []command
		for _, cmd := range root.Commands() {
			if cmd.GroupID != group.ID {
				continue
			}
			for _, member := range withSubcommands(cmd) {
				commands = append(commands, newCommand(member, settings))
			}
		}
		page.Groups = append(page.Groups, commandGroup{Title: strings.TrimSuffix(group.Title, ":"), Commands: commands})
	}
	return page
}

func withSubcommands(cmd *cobra.Command) []*cobra.Command {
	if cmd.Hidden {
		return nil
	}
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, withSubcommands(child)...)
	}
	return all
}

func newCommand(cmd *cobra.Command, settings []flag) command {
	described := command{
		Name:    strings.TrimPrefix(cmd.CommandPath(), "approvald "),
		Summary: cmd.Short,
		Usage:   cmd.UseLine(),
		Help:    cmp.Or(cmd.Long, cmd.Short+"."),
		Example: dedent(cmd.Example),
	}
	if cmd.HasSubCommands() && !cmd.HasAvailableLocalFlags() {
		described.Usage = cmd.CommandPath() + " COMMAND"
	}
	for _, flag := range flagsOf(cmd) {
		if slices.Contains(settings, flag) {
			described.Settings = append(described.Settings, flag)
		} else {
			described.Flags = append(described.Flags, flag)
		}
	}
	return described
}

// IsTopLevel is false for a subcommand.
func (c command) IsTopLevel() bool { return !strings.Contains(c.Name, " ") }
