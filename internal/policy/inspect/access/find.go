package access

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// The parts of find's expression that only test a file or print its name.
const (
	findWords = "! ( ) -a -and -not -o -or -depth -empty -executable -false -ls -mount -print -print0 -prune " +
		"-quit -readable -true -writable -xdev"
	findTests = "-amin -atime -cmin -ctime -group -iname -inum -ipath -iregex -iwholename -links -lname " +
		"-maxdepth -mindepth -mmin -mtime -name -newermt -path -perm -printf -regex -regextype -size -type " +
		"-user -wholename"
	findFileTests = "-anewer -cnewer -newer -samefile"
)

func find(args []argument) Effect {
	start := slices.IndexFunc(args, func(a argument) bool {
		return strings.IndexAny(a.text, "-!(),") == 0 || a.mayBecomeOption()
	})
	if start < 0 {
		start = len(args)
	}
	effect := lists(args[:start]...)
	expression := args[start:]
	if hasGlob(expression) {
		return unknown()
	}
	for len(expression) > 0 {
		word := expression[0].text
		switch {
		case wordlist.Has(findWords, word):
			expression = expression[1:]
		case wordlist.Has(findTests, word) && len(expression) > 1:
			expression = expression[2:]
		case wordlist.Has(findFileTests, word) && len(expression) > 1:
			effect = effect.and(uses(Read, expression[1]))
			expression = expression[2:]
		default:
			return unknown()
		}
	}
	return effect
}
