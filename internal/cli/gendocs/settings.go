package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/server"
)

// collectSettings returns one flag for each variable. Where commands word a setting differently,
// serve's wording is the one that an operator wants.
func collectSettings(root *cobra.Command) (settings []flag) {
	commands := withSubcommands(root)
	serve := commands[slices.IndexFunc(commands, func(cmd *cobra.Command) bool { return cmd.Name() == "serve" })]
	for _, cmd := range slices.Insert(commands, 0, serve) {
		for _, found := range flagsOf(cmd) {
			if found.Variable != "" && !slices.ContainsFunc(settings, func(known flag) bool { return known.Variable == found.Variable }) {
				settings = append(settings, found)
			}
		}
	}
	return settings
}

// settingsPage hands out each setting once, to the section of settings.md that asks for it.
type settingsPage struct{ left []flag }

// Take returns the settings of these flags, in this order. A name that ends in "-" is a prefix.
func (p *settingsPage) Take(names ...string) (taken []flag, err error) {
	for _, name := range names {
		before := len(taken)
		p.left = slices.DeleteFunc(p.left, func(setting flag) bool {
			wanted := setting.Name == name || strings.HasSuffix(name, "-") && strings.HasPrefix(setting.Name, name)
			if wanted {
				taken = append(taken, setting)
			}
			return wanted
		})
		if len(taken) == before {
			return nil, fmt.Errorf("the program has no setting --%s", name)
		}
	}
	return taken, nil
}

// TakeChannels returns the settings that the registered types of channel ask for.
func (p *settingsPage) TakeChannels() ([]flag, error) {
	var names []string
	for _, channelType := range server.ChannelTypes(nil) {
		for _, setting := range channelType.Settings {
			names = append(names, setting.Name)
		}
	}
	return p.Take(names...)
}

// Rest returns what no section took, so that a new setting is on the page without an edit here.
func (p *settingsPage) Rest() []flag { return p.left }
