package similar

import (
	"path"
	"regexp"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	installSwitches = `-y --yes -q -qq --quiet -v --verbose -U --upgrade --no-cache-dir --no-cache --no-deps --user --pre
		--no-install-recommends -D --save --save-dev --save-exact --dev --frozen-lockfile --frozen --locked --ignore-scripts
		--no-audit --no-fund --legacy-peer-deps --dry-run --prefer-binary --only-binary=all --only-binary=:all:`
	// These say where packages come from or go to, so the pattern holds them with their values.
	installSources = "-r --requirement -e --editable -i --index-url --extra-index-url -c --channel -n --name -f --file --find-links"
	archives       = ".whl .gz .tgz .tar .bz2 .xz .zip .deb .rpm .apk .gem .conda .rb"
)

// packageName matches a name in a registry, with extras and a version, but no path or address. To apt, a
// name that ends in a dash is one to remove.
var packageName = regexp.MustCompile(`^(@[\w.-]+/)?[A-Za-z0-9]([\w.+-]*[\w+])?(\[[\w,-]+\])?([=<>~!@][\w.*,<>=!~^+-]*[\w*])?$`)

// invokeInstaller reads what follows the first n words as packages. Installing one runs its author's code,
// so they vary only if the first call named some itself, and their source never varies.
func invokeInstaller(n int, words []string) (invocation, error) {
	call := invocation{held: words[:n:n], takes: grant.Options}
	for i := n; i < len(words); i++ {
		word := words[i]
		switch {
		case wordlist.Has(installSwitches, word):
		case wordlist.Has("--timeout --retries", word) && i+1 < len(words) && strings.Trim(words[i+1], "0123456789") == "":
			i++
		case wordlist.Has(installSources, word) && i+1 < len(words):
			// To apt, -c names a file of settings, which can hold commands.
			if value := words[i+1]; strings.HasPrefix(value, "-") || word == "-c" && !subcommandLike.MatchString(value) {
				return invocation{}, errOption
			}
			call.held = append(call.held, word, words[i+1])
			i++
		case word == ".":
			call.held = append(call.held, word)
		case packageName.MatchString(word) && !wordlist.Has(archives, strings.ToLower(path.Ext(word))):
			call.takes = grant.Packages
		default:
			return invocation{}, refusal("the command installs something other than packages by name, or has an unusual option")
		}
	}
	return call, nil
}
