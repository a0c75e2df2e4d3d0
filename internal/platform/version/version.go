// Package version says which release this is. The file VERSION is the one source of the number.
package version

import (
	_ "embed"
	"regexp"
	"runtime/debug"
	"strings"
)

//go:embed VERSION
var file string

// The go command gives an untagged commit a version that ends in its time and its hash.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// Number is that of the release that this source is, or leads to.
func Number() string { return strings.TrimSpace(file) }

// String is the bare number only for an unchanged build of the release's tag.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return OfModule("")
	}
	return OfModule(info.Main.Version)
}

// OfModule words the version that the go command recorded for the main module.
func OfModule(recorded string) string {
	module, dirty := strings.CutSuffix(recorded, "+dirty")
	var build []string
	switch commit := pseudoVersion.FindStringSubmatch(module); {
	case commit != nil:
		build = append(build, commit[1])
	case module != "v"+Number():
		build = append(build, "dev")
	}
	if dirty {
		build = append(build, "dirty")
	}
	if len(build) == 0 {
		return Number()
	}
	return Number() + "+" + strings.Join(build, ".")
}
