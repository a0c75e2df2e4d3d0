//go:build e2e

package baseline

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/cli"
	"github.com/approvald/approvald/migrations"
	"github.com/approvald/approvald/test/kit/harness"
)

// A promisedList may gain lines, and may never lose one.
type promisedList struct {
	file, complaint string
	today           func(testing.TB) []string
	// onlyDocumented marks a language in which a public name may be a mere detail.
	onlyDocumented bool
}

func promisedLists() []promisedList {
	return []promisedList{
		{"migrations.txt", "a released migration was edited or removed; add a new one instead", listMigrations, false},
		{"commands.txt", "a released command, flag or variable is gone or has changed", listCommands, false},
		{"go-sdk.txt", "a released name in the Go SDK is gone or has changed", listGoSDK, false},
		{"python-sdk.txt", "a documented name, parameter or option of the Python SDK is gone", listPythonSDK, true},
		{"typescript-sdk.txt", "a documented name, parameter or option of the TypeScript SDK is gone", listTypeScriptSDK, true},
	}
}

// CheckLists fails for each released migration, command, flag or SDK name that is not as it was.
func (b Baseline) CheckLists(t *testing.T) {
	for _, list := range promisedLists() {
		today, released := list.today(t), harness.Lines(b.read(t, list.file))
		if len(released) == 0 {
			t.Errorf("%s is empty", b.path(list.file))
		}
		for _, line := range released {
			if !slices.Contains(today, line) {
				t.Errorf("%s: %s", list.complaint, line)
			}
		}
	}
}

func joinLines(lines []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(lines))), "\n") + "\n"
}

func listMigrations(t testing.TB) (lines []string) {
	names, err := fs.Glob(migrations.Files, "*.sql")
	must(t, err)
	for _, name := range names {
		content, err := migrations.Files.ReadFile(name)
		must(t, err)
		lines = append(lines, fmt.Sprintf("%s sha256:%x", name, sha256.Sum256(content)))
	}
	return lines
}

// Cobra keeps settings in globals, so tests take turns to build the commands.
var building sync.Mutex

func listCommands(testing.TB) []string {
	building.Lock()
	defer building.Unlock()
	return describeCommand(cli.Root())
}

func describeCommand(cmd *cobra.Command) []string {
	path := cmd.CommandPath()
	lines := []string{path}
	for _, alias := range cmd.Aliases {
		lines = append(lines, cmd.Parent().CommandPath()+" "+alias)
	}
	describeFlag := func(flag *pflag.Flag) {
		spelling := path + " --" + flag.Name
		if flag.NoOptDefVal == "" {
			spelling += " VALUE"
		}
		lines = append(lines, spelling)
		if flag.Shorthand != "" {
			lines = append(lines, spelling+", or -"+flag.Shorthand)
		}
		if variable := "APPROVALD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_")); strings.Contains(flag.Usage, variable) {
			lines = append(lines, spelling+", or "+variable)
		}
	}
	cmd.LocalFlags().VisitAll(describeFlag)
	cmd.InheritedFlags().VisitAll(describeFlag)
	for _, child := range cmd.Commands() {
		lines = append(lines, describeCommand(child)...)
	}
	return lines
}
