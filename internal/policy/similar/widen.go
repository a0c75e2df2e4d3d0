package similar

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	maxArguments = 64
	maxNameBytes = 64
)

const (
	errTooLong     refusal = "it would take more than a sentence to say what is similar"
	errNothingFree refusal = "none of the arguments is safe to leave free"
)

// argument is one member of a call's arguments.
type argument struct {
	key   string
	name  wordlist.Name
	value rawjson.Value
}

func (a argument) text() string { return string(a.value.Text()) }

func widen(tool wordlist.Name, args rawjson.Value) (grant.Pattern, error) {
	if tool.Mentions(destroyingWords) {
		return grant.Pattern{}, refusal("the tool's name says that it destroys something")
	}
	arguments, err := listArguments(args)
	if err != nil {
		return grant.Pattern{}, err
	}
	if slices.ContainsFunc(arguments, asksToDestroy) {
		return grant.Pattern{}, refusal("an argument says that the call destroys something")
	}
	pattern, err := loosen(tool, arguments)
	if err != nil {
		return grant.Pattern{}, err
	}
	if pattern.Argument == "" && len(pattern.Free) == 0 {
		return grant.Pattern{}, errNothingFree
	}
	if !pattern.CanBeStated() {
		return grant.Pattern{}, errTooLong
	}
	pattern.Rest = hashRest(arguments, pattern)
	return pattern, nil
}

// loosen chooses what may vary. It leaves the pattern's Rest to be filled in.
func loosen(tool wordlist.Name, arguments []argument) (grant.Pattern, error) {
	if patch, ok := only(arguments, holdsPatch); ok && tool.Mentions("patch") {
		return widenPatch(patch)
	}
	// An editor's "command" is a word such as "create", which stays equal.
	editsFile := tool.Mentions("edit editor") && slices.ContainsFunc(arguments, namesFile)
	if slices.ContainsFunc(arguments, holdsCommand) && !editsFile {
		return widenCommand(tool, arguments)
	}
	if file, ok := only(arguments, namesFile); ok && worksOnFile(tool, arguments) {
		return widenFile(file, arguments)
	}
	if address, ok := only(arguments, namesURL); ok && fetches(tool, arguments) {
		return widenURL(address, arguments)
	}
	return grant.Pattern{Free: freeArguments(tool, arguments)}, nil
}

func listArguments(args rawjson.Value) ([]argument, error) {
	var arguments []argument
	for key, value := range args.Members() {
		if len(arguments) == maxArguments || len(key) > maxNameBytes {
			return nil, errTooLong
		}
		arguments = append(arguments, argument{key: key, name: wordlist.Split(key), value: value})
	}
	return arguments, nil
}

// asksToDestroy finds what one tool for many operations is told to do, as in {"action": "delete"}.
func asksToDestroy(a argument) bool {
	if a.value.Kind() == rawjson.Boolean {
		return string(a.value) == "true" && a.name.Mentions(destroyingWords)
	}
	text := shorten.Head(a.text(), maxNameBytes)
	namesOperation := a.name.EndsIn("action operation op method mode verb") || a.name.EndsIn("command cmd type kind") && subcommandLike.MatchString(text)
	return namesOperation && wordlist.Split(text).Mentions(destroyingWords)
}

// only returns the argument that passes a test, if exactly one does.
func only(arguments []argument, test func(argument) bool) (argument, bool) {
	i := slices.IndexFunc(arguments, test)
	if i < 0 || slices.ContainsFunc(arguments[i+1:], test) {
		return argument{}, false
	}
	return arguments[i], true
}

// keysOf returns the keys of the arguments that pass a test.
func keysOf(arguments []argument, test func(argument) bool) []string {
	var keys []string
	for _, a := range arguments {
		if test(a) {
			keys = append(keys, a.key)
		}
	}
	return keys
}

// hashRest returns one hash of the arguments that the pattern does not let vary.
func hashRest(arguments []argument, pattern grant.Pattern) string {
	rest := map[string]rawjson.Value{}
	for _, a := range arguments {
		if varies := pattern.Argument != "" && a.key == pattern.Argument || slices.Contains(pattern.Free, a.key); !varies {
			rest[a.key] = a.value
		}
	}
	if len(rest) == 0 {
		return ""
	}
	sum := sha256.Sum256(rawjson.ObjectOf(maps.All(rest)).Canonical())
	return hex.EncodeToString(sum[:])
}
