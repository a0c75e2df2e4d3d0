package cli_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/cli"
)

// eachFlag visits the flags of one type in the whole program, or every flag if the type is "".
func eachFlag(t *testing.T, flagType string, visit func(*cobra.Command, *pflag.Flag)) {
	t.Helper()
	visited := 0
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if flagType == "" || flag.Value.Type() == flagType {
				visited++
				visit(cmd, flag)
			}
		})
		for _, child := range cmd.Commands() {
			walk(child)
		}
	}
	walk(cli.Root())
	if visited == 0 {
		t.Fatalf("no flag has the type %q", flagType)
	}
}

func variableOf(flag *pflag.Flag) string {
	return regexp.MustCompile(`APPROVALD_\w+`).FindString(flag.Usage)
}

func TestEveryDurationTakesDaysAndFractions(t *testing.T) {
	eachFlag(t, "duration", func(cmd *cobra.Command, flag *pflag.Flag) {
		for text, want := range map[string]string{"1d12h": "1d12h", "1.5h": "1h30m"} {
			if err := flag.Value.Set(text); err != nil || flag.Value.String() != want {
				t.Errorf("%s --%s %s gave %s, %v", cmd.CommandPath(), flag.Name, text, flag.Value, err)
			}
		}
	})
}

func TestEveryDurationsVariableTakesDaysAndFractions(t *testing.T) {
	eachFlag(t, "duration", func(cmd *cobra.Command, flag *pflag.Flag) {
		variable := variableOf(flag)
		if variable == "" {
			return
		}
		for text, want := range map[string]string{"1d12h": "1d12h", "1.5h": "1h30m"} {
			t.Setenv(variable, text)
			if err := cmd.PreRunE(cmd, nil); err != nil || flag.Value.String() != want {
				t.Errorf("%s=%s gave %s, %v", variable, text, flag.Value, err)
			}
		}
	})
}

func TestABareNumberIsSecondsExceptInASetting(t *testing.T) {
	eachFlag(t, "duration", func(cmd *cobra.Command, flag *pflag.Flag) {
		err := flag.Value.Set("90")
		if isSetting := variableOf(flag) != ""; isSetting != (err != nil) || !isSetting && flag.Value.String() != "1m30s" {
			t.Errorf("%s --%s 90 gave %s, %v", cmd.CommandPath(), flag.Name, flag.Value, err)
		}
	})
}

func TestEveryTimeTakesAnAgeWithItsUnit(t *testing.T) {
	eachFlag(t, "time", func(cmd *cobra.Command, flag *pflag.Flag) {
		for text, age := range map[string]time.Duration{"1d12h": 36 * time.Hour, "1.5h": 90 * time.Minute} {
			earliest := time.Now().Add(-age)
			err := flag.Value.Set(text)
			got, _ := time.Parse(time.RFC3339Nano, flag.Value.String())
			if err != nil || got.Before(earliest) || got.After(time.Now().Add(-age)) {
				t.Errorf("%s --%s %s gave %s, %v", cmd.CommandPath(), flag.Name, text, flag.Value, err)
			}
		}
		for _, bare := range []string{"0", "2026"} {
			if flag.Value.Set(bare) == nil {
				t.Errorf("%s --%s took %s", cmd.CommandPath(), flag.Name, bare)
			}
		}
	})
}

// The tests above find flags by type, so they would miss a duration that is read from a string.
func TestAFlagThatSpeaksOfTimeHasATypeForIt(t *testing.T) {
	speaksOfTime := regexp.MustCompile("`(duration|time|day)`|how long|this long|an age such")
	eachFlag(t, "", func(cmd *cobra.Command, flag *pflag.Flag) {
		if speaksOfTime.MatchString(strings.ToLower(flag.Usage)) && !slices.Contains([]string{"duration", "time"}, flag.Value.Type()) {
			t.Errorf("%s --%s is a %s; use package durationflag", cmd.CommandPath(), flag.Name, flag.Value.Type())
		}
	})
}
