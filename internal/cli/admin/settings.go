package admin

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addSettings gives a command flags that are also APPROVALD_* variables. A flag wins. Variables
// are read after parsing, so that --help never prints one as a default. A flag's help is also its row in
// the manual; end it in "(default: words)" if the default is worked out later.
func addSettings(cmd *cobra.Command, define func(*pflag.FlagSet)) {
	settings := pflag.NewFlagSet("", pflag.ContinueOnError)
	define(settings)
	settings.VisitAll(func(flag *pflag.Flag) { flag.Usage += " [" + variableFor(flag) + "]" })
	cmd.Flags().AddFlagSet(settings)

	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) (err error) {
		if earlier != nil {
			err = earlier(cmd, args)
		}
		settings.VisitAll(func(flag *pflag.Flag) {
			value := strings.TrimSpace(os.Getenv(variableFor(flag)))
			if value == "" || flag.Changed || isOverridden(settings, flag) {
				return
			}
			if cause := flag.Value.Set(value); cause != nil {
				err = invalidSetting(flag, value, cause)
			}
		})
		return err
	}
}

const overridingFlagsKey = "approvald_overriding_flags"

// ignoreVariableWith ignores a setting's variable when one of the other flags is given. They choose
// the same thing in another way, and any flag beats any variable.
func ignoreVariableWith(flags *pflag.FlagSet, name string, others ...string) {
	_ = flags.SetAnnotation(name, overridingFlagsKey, others)
}

func isOverridden(flags *pflag.FlagSet, flag *pflag.Flag) bool {
	return slices.ContainsFunc(flag.Annotations[overridingFlagsKey], func(other string) bool { return givenAsFlag(flags, other) })
}

func givenAsFlag(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) && flags.Lookup(name).Value.String() != ""
}

// invalidSetting may quote the value and the cause: every secret is a string, which Set never refuses.
func invalidSetting(flag *pflag.Flag, value string, cause error) error {
	if number, ok := errors.AsType[*strconv.NumError](cause); ok {
		cause = number.Err // The rest names a Go function, and repeats the value.
	}
	return fmt.Errorf("%s is %q, which is not a valid %s: %w", variableFor(flag), value, flag.Value.Type(), cause)
}

func variableFor(flag *pflag.Flag) string {
	return "APPROVALD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
}
