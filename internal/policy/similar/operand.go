package similar

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// These checks hold for every program, since a script's options are not known. They go by what an
// argument's words suggest, so they narrow a grant, and cannot make a dangerous script safe.
const (
	launchingOptions = `exec execute executable eval command cmd shell rsh ssh pager editor hook plugin fplugin require import loader
		preload wrapper linker sudo privileged`
	forcingOptions = "force hard overwrite"
	payingOptions  = "amount price cent recipient payee beneficiary account iban wallet host hostname server proxy"
	// secretDotFiles hold keys, or settings that make something run later.
	secretDotFiles = `.ssh .aws .azure .gnupg .kube .docker .config .git .gitconfig .git-credentials .netrc .npmrc .pypirc .pgpass
		.bashrc .bash_profile .profile .zshrc .claude .codex .gemini .opencode .cursor`
)

const (
	errSensitive refusal = `an argument names a key, a system or home folder, or a path with ".." in it`
	errPays      refusal = "the command may move money, or names an account or a host"
)

// checkArguments refuses the words that no grant for a program's arguments should cover.
func checkArguments(words []string) error {
	for _, word := range words {
		if strings.HasPrefix(word, "-") {
			if err := checkOption(word); err != nil {
				return err
			}
		}
		if strings.HasPrefix(word, "@") && !packageName.MatchString(word) {
			return errOption // A compiler reads more options from the file.
		}
		// Wherever Node loads a module, a data: URL can hold its code.
		if _, content, _ := strings.Cut(strings.ToLower(word), "data:"); strings.Contains(content, "javascript") {
			return errInline
		}
		if !strings.Contains(word, "://") && slices.ContainsFunc(pathsIn(word), isSensitive) {
			return errSensitive
		}
	}
	return nil
}

func checkOption(word string) error {
	given, _, _ := strings.Cut(word, "=")
	option := wordlist.Split(given)
	switch {
	case len(option) > 0 && option[0] == "no":
		return nil
	case option.Mentions(launchingOptions):
		return errLauncher
	case option.Mentions(destroyingWords), option.Mentions(forcingOptions):
		return errDestructive
	case option.Mentions(payingOptions), option.Is("to"):
		return errPays
	}
	return nil
}

// checkStrangersArguments is checkArguments for a program that is not known, which may run any of them.
func checkStrangersArguments(words []string) error {
	for i, word := range words {
		if _, value, found := strings.Cut(word, "="); found {
			word = value
		}
		first, _, _ := strings.Cut(strings.TrimSpace(word), " ")
		program := programName(first)
		switch {
		case first == "":
		case wordlist.Has(privileged, program):
			return errPrivileged
		case wordlist.Has(destroyers, program):
			return errDestructive
		case subcommandLike.MatchString(first) && checkTask(first) != nil:
			return checkTask(first)
		case wordlist.Has(interpreters, program) && len(words) > i+1, wordlist.Has("shell exec eval", first):
			return errLauncher
		case i > 0 && wordlist.Has("-c -e --code", words[i-1]) && strings.ContainsAny(word, " (;\n"):
			return errInline
		case strings.Contains(word, "$(") || strings.Contains(word, "`"):
			return errInline
		}
	}
	return checkArguments(words)
}

// pathsIn returns what may be paths in "--out=a", "-I/b", "HEAD:c" or "d,e".
func pathsIn(word string) []string {
	paths := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=:,@", r) })
	if len(paths) > 0 && strings.HasPrefix(word, "-") {
		paths[0] = strings.TrimLeftFunc(strings.TrimLeft(paths[0], "-"), unicode.IsLetter)
	}
	return paths
}

// isSensitive is more lenient than ordinaryPath, since an argument such as ".js" or "token" may be no path at all.
func isSensitive(text string) bool {
	if text == "/dev/null" {
		return false
	}
	rooted := path.IsAbs(text)
	for base := range strings.SplitSeq(strings.ToLower(text), "/") {
		hidden := strings.HasPrefix(base, ".") && strings.Trim(base, ".") != ""
		key := wordlist.Has(keyExtensions, path.Ext(base)) || strings.HasPrefix(base, "id_") && isHiddenOrKey(base)
		if base == ".." || key || hidden && (rooted || wordlist.Has(secretDotFiles, base) || strings.HasPrefix(base, ".env")) {
			return true
		}
	}
	return strings.HasPrefix(text, "~") || rooted && (isSystem(path.Clean(text)) || isShared(path.Clean(text)))
}
