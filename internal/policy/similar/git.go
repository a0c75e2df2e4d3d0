package similar

import (
	"path"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// invokeGit holds no option before the subcommand but -C, since -c and others can make git run anything.
func invokeGit(words []string) (invocation, error) {
	git := syntax{
		subcommands: `status log diff show blame shortlog describe rev-parse rev-list ls-files ls-tree merge-base add commit
			fetch pull push merge cherry-pick revert switch checkout:-b branch tag init
			stash:push stash:list stash:show stash:pop stash:apply`,
		refused: `--force --force-with-lease --delete --prune --prune-tags --mirror --output --no-index --ext-diff --contents --template
			--separate-git-dir --no-verify --amend --abort --skip --strategy --discard-changes --upload-pack --receive-pack --exec --repo
			add:-f commit:-n fetch:-f fetch:-p fetch:-P pull:-f pull:-p pull:-s push:-f push:-d merge:-s switch:-f switch:-C
			checkout:-b:-f checkout:-b:-B branch:-d branch:-D branch:-f branch:-m branch:-M branch:-C branch:--move tag:-d tag:-f`,
		narrow: narrowGit,
	}
	switch {
	case len(words) > 1 && words[1] == "--no-pager":
		return git.invoke(words, 2)
	case len(words) > 2 && words[1] == "-C":
		return git.invoke(words, 3)
	}
	return git.invoke(words, 1)
}

func narrowGit(subcommand string, words []string) ([]string, error) {
	switch subcommand {
	case "commit":
		return withoutMessages(words), nil
	case "push", "fetch", "pull":
		// "+main" overwrites a branch, ":main" deletes it, and "host:path" is another repository.
		if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, "+:") }) {
			return nil, errDestructive
		}
	case "diff":
		// Given a path outside the repository, git compares any two files.
		if slices.ContainsFunc(words, path.IsAbs) {
			return nil, errOption
		}
	}
	return words, nil
}

// withoutMessages drops a commit's message, which is prose and may speak of anything.
func withoutMessages(words []string) []string {
	var kept []string
	for i := 0; i < len(words); i++ {
		// An option is kept even here, since "-m" may itself be the value of the option before it.
		introduces := wordlist.Has("-m -am --message", words[i]) && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
		if introduces {
			i++
		} else if !strings.HasPrefix(words[i], "--message=") && !strings.HasPrefix(words[i], "-m") {
			kept = append(kept, words[i])
		}
	}
	return kept
}
