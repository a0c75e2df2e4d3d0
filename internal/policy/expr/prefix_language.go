package expr

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Language is what a text is written in.
type Language string

// The languages that an inspector reads.
const (
	Command Language = "command"
	Path    Language = "path"
	URL     Language = "URL"
	Host    Language = "host"
	Query   Language = "query"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	wordBreak  = regexp.MustCompile(`([a-z])([A-Z])|[-. ]`)

	commandName = regexp.MustCompile(`(^|_)(command|command_?line|cmd|cmdline|script|argv|shell|bash)s?$`)
	pathName    = regexp.MustCompile(`(^|_)((file|dir|folder)_?(name|path)?|path|pathname|director(y|ie)|cwd|workdir)s?$`)
	urlName     = regexp.MustCompile(`(^|_)(url|uri|link|href|endpoint)s?$`)
	sqlName     = regexp.MustCompile(`(^|_)sql(_|$)`)
	queryName   = regexp.MustCompile(`(^|_)(quer(y|ies)|statements?|stmt)$`)
	proseName   = regexp.MustCompile(`(^|_)(text|message|body|content|title|subject|comment|note|description|reason|prompt)s?$`)

	commandStart = regexp.MustCompile(`^(git|ls|cat|grep|echo|npm|npx|yarn|pnpm|pip|python3?|pytest|node|cargo|docker|kubectl|terraform|aws|gcloud|gh|curl) `)
	pathStart    = regexp.MustCompile(`^(\.{0,2}|~)/`)
	urlStart     = regexp.MustCompile(`^(?i)(https?|wss?|ftp)\??:`)
	queryStart   = regexp.MustCompile(`^(?i:select)\b|^(WITH|SHOW|EXPLAIN)\b`)
	queryWord    = regexp.MustCompile(`(?i)\b(select|with|show|explain|insert|update|delete|drop|alter|truncate)\b|;`)

	// patternStart is what comes before the first literal text of a regular expression.
	patternStart = regexp.MustCompile(`^(\(\?[a-zA-Z]*[:)]|[(^]|\\A|\\s[*+]| \*)*`)
	patternSpace = regexp.MustCompile(`\\s[*+]?`)
)

// language says what the tested text is written in, or is empty if the test is harmless or that cannot be told.
func (t textTest) language(tested subject, literal string, negated bool) Language {
	start := literal
	if t.function == "matches" {
		start = strings.ReplaceAll(patternSpace.ReplaceAllString(patternStart.ReplaceAllString(literal, ""), " "), `\`, "")
	}
	var language Language
	switch {
	case tested.part == "":
		language = languageOf(tested.name, start, !negated && t.function != "endsWith")
	case negated:
	case tested.part == "url().host" && (t.function != "endsWith" || literal != "" && literal[0] != '.'):
		language = Host
	case tested.part == "path().folder" && !strings.HasSuffix(literal, "/"):
		language = Path
	}
	switch {
	case language == Path && t.function == "endsWith": // That tests the kind of file, and not where it is.
		return ""
	case t.function == "matches" && !negated && isTight(literal, language):
		return ""
	}
	return language
}

// languageOf goes by an argument's name, and by the text that it is compared with if that is how it begins.
func languageOf(name, literal string, begins bool) Language {
	name = strings.ToLower(wordBreak.ReplaceAllString(name, "${1}_${2}"))
	var byLiteral Language
	switch {
	case !begins || proseName.MatchString(name):
	case urlStart.MatchString(literal):
		byLiteral = URL
	case pathStart.MatchString(literal):
		byLiteral = Path
	case queryStart.MatchString(literal):
		byLiteral = Query
	case commandStart.MatchString(literal):
		byLiteral = Command
	}
	switch {
	case sqlName.MatchString(name):
		return Query
	case commandName.MatchString(name):
		return Command
	case pathName.MatchString(name):
		return cmp.Or(byLiteral, Path)
	case urlName.MatchString(name):
		return cmp.Or(byLiteral, URL)
	case queryName.MatchString(name) && (literal == "" || queryWord.MatchString(literal)): // A search has a query too.
		return Query
	}
	return byLiteral
}

// isTight reports whether a regular expression leaves the agent no room: it reaches to both ends of the
// text, and repeats nothing that could change its meaning. A host may also start at a dot.
func isTight(pattern string, language Language) bool {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil || !isAnchored(tree, syntax.OpEndText) {
		return false
	}
	if language == Host {
		return startsAtLabel(tree)
	}
	return isAnchored(tree, syntax.OpBeginText) && !hasWildcard(tree, language, false)
}

func startsAtLabel(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return startsAtLabel(tree.Sub[0]) || len(tree.Sub) > 1 && isRepetition(tree.Sub[0]) && startsAtLabel(tree.Sub[1])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(branch *syntax.Regexp) bool { return !startsAtLabel(branch) })
	case syntax.OpLiteral:
		return tree.Rune[0] == '.'
	}
	return tree.Op == syntax.OpBeginText
}

func isRepetition(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus || tree.Op == syntax.OpRepeat
}

func isAnchored(tree *syntax.Regexp, anchor syntax.Op) bool {
	switch tree.Op {
	case syntax.OpConcat, syntax.OpCapture:
		if anchor == syntax.OpBeginText {
			return isAnchored(tree.Sub[0], anchor)
		}
		return isAnchored(tree.Sub[len(tree.Sub)-1], anchor)
	case syntax.OpAlternate:
		return !slices.ContainsFunc(tree.Sub, func(branch *syntax.Regexp) bool { return !isAnchored(branch, anchor) })
	}
	return tree.Op == anchor
}

func hasWildcard(tree *syntax.Regexp, language Language, repeated bool) bool {
	admits := func(character rune) bool {
		for bounds := range slices.Chunk(tree.Rune, 2) {
			if bounds[0] <= character && character <= bounds[1] {
				return true
			}
		}
		return false
	}
	switch tree.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return repeated
	case syntax.OpCharClass:
		switch language {
		case Path, URL:
			return repeated && admits('.') && admits('/')
		case Query:
			return repeated && strings.ContainsFunc(";(", admits)
		}
		// A newline starts another command, and \s admits one.
		return repeated && strings.ContainsFunc(";&|`$<>\n", admits)
	}
	repeated = repeated || isRepetition(tree)
	return slices.ContainsFunc(tree.Sub, func(inner *syntax.Regexp) bool { return hasWildcard(inner, language, repeated) })
}
