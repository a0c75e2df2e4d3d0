package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

type flag struct {
	Name string
	// Spelling is how the flag is typed, as in "-m, --reason TEXT".
	Spelling string
	// Variable is empty unless the flag is a setting.
	Variable string
	Default  string
	Meaning  string
}

// usageParts reads the convention for a flag's help: "meaning (default: words) [VARIABLE]". The words
// are for a default that is worked out later. Both endings are optional.
var usageParts = regexp.MustCompile(`(?s)^(.*?)(?: \(default: ([^()]*)\))?(?: \[(APPROVALD_\w+)\])?$`)

func flagsOf(cmd *cobra.Command) (flags []flag) {
	cmd.LocalFlags().VisitAll(func(defined *pflag.Flag) {
		if !defined.Hidden {
			flags = append(flags, newFlag(defined))
		}
	})
	return flags
}

func newFlag(defined *pflag.Flag) flag {
	placeholder, usage := pflag.UnquoteUsage(defined)
	parts := usageParts.FindStringSubmatch(usage)
	described := flag{
		Name:     defined.Name,
		Spelling: strings.TrimSpace("--" + defined.Name + " " + strings.ToUpper(placeholder)),
		Meaning:  sentence(parts[1]),
		Default:  parts[2],
		Variable: parts[3],
	}
	if defined.Shorthand != "" {
		described.Spelling = "-" + defined.Shorthand + ", " + described.Spelling
	}
	isUnset := slices.Contains([]string{"", "0", "[]"}, defined.DefValue) || defined.DefValue == "false" && described.Variable == ""
	if !isUnset {
		described.Default = "`" + strings.Trim(defined.DefValue, "[]") + "`"
	}
	return described
}
