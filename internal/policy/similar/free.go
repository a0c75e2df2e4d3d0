package similar

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	maxFilterBytes = 200
	maxFilters     = 100
)

const (
	proseWords = "subject title description comment summary note reason caption memo thought"
	// These are prose in a letter, but the payload of a request, a file or a terminal.
	payloadWords = "body message msg text content"
	carrierWords = `http https request api rest webhook rpc publish queue enqueue mqtt kafka sqs sns socket
		type keystroke key stdin input tmux console computer command process file config configuration setting policy rule cron crontab manifest workflow
		template function lambda code dns sign agent subagent`
	// To a tool that asks for leave, the prose is the very thing that is approved.
	askingWords = "ask confirm confirmation approve approval authorize authorise permission consent human"
	searchWords = "query q term keyword pattern regex search"
	// An argument whose name has one of these words is never free, whatever the tool.
	guardedWords = `amount price cost total cent dollar usd eur money balance fee payment
		recipient to cc bcc payee beneficiary account acct iban card wallet email phone tenant role profile as
		url uri href link host hostname domain site server endpoint address ip port proxy
		code script source expression expr eval sql statement where command cmd program exec function method action operation
		path file filename dir directory folder cwd bucket table database db collection header
		secret password passwd credential token key apikey auth`
	sqlOpeners = `select with insert update delete drop alter create truncate grant revoke copy call do merge begin
		explain exec execute pragma attach vacuum set mutation`
)

// hostLike finds what may be a host, a mail address or a file's name.
var hostLike = regexp.MustCompile(`(?i)\.\pL|\d\.\d+\.\d+\.\d|\.\.|::|localhost`)

// freeArguments returns the arguments of a call that has no command, file or URL to widen.
func freeArguments(tool wordlist.Name, arguments []argument) []string {
	if tool.Mentions(runningWords) || tool.Mentions(askingWords) {
		return nil
	}
	reads := onlyReads(tool)
	database := tool.Mentions(databaseWords) || tool.EndsIn("query") && !tool.Mentions("search")
	carries := database || tool.Mentions(carrierWords) || slices.ContainsFunc(arguments, namesDestination)
	return keysOf(arguments, func(a argument) bool {
		switch {
		case a.name.Mentions(guardedWords):
			return false
		case a.name.EndsIn(proseWords):
			return isProse(a.value)
		case a.name.EndsIn(payloadWords):
			return !carries && isProse(a.value)
		case a.name.EndsIn(searchWords) && tool.Mentions("web") && tool.Mentions("search"):
			// "create react app" only looks like SQL.
			return reads && !database && isProse(a.value)
		case a.name.EndsIn(searchWords):
			return reads && !database && isSearch(a.value)
		}
		return reads && isFilter(a.value)
	})
}

// namesDestination finds a file or a URL, to which the call's text may be written as it is.
func namesDestination(a argument) bool {
	if a.name.EndsIn(proseWords) || a.name.EndsIn(payloadWords) {
		return false
	}
	text := a.text()
	return namesFile(a) || namesURL(a) || a.name.Is("method") ||
		strings.HasPrefix(text, "/") || strings.HasPrefix(text, "~") || strings.Contains(text, "://")
}

// isProse refuses JSON in a string, and a script, since those are for a program to read.
func isProse(value rawjson.Value) bool {
	text := strings.TrimSpace(string(value.Text()))
	structured := (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
	return value.Kind() == rawjson.String && !structured && !strings.HasPrefix(text, "#!")
}

// isSearch refuses SQL, and a pattern for files that leaves the folder being searched.
func isSearch(value rawjson.Value) bool {
	text := strings.ToLower(strings.TrimSpace(string(value.Text())))
	opener := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
	for _, start := range []string{"/", "~", "--", "{"} {
		if strings.HasPrefix(text, start) {
			return false
		}
	}
	return isProse(value) && !wordlist.Has(sqlOpeners, opener) &&
		!strings.Contains(text, ";") && !strings.Contains(text, "../") && !strings.Contains(text, "://")
}

// isFilter accepts an id, a date, a number or a few words, or a list of those. It refuses a boolean,
// which is as likely to switch on something that the person did not see.
func isFilter(value rawjson.Value) bool {
	if value.Kind() != rawjson.Array {
		return isPlain(value)
	}
	for i, element := range value.Elements() {
		if i == maxFilters || !isPlain(element) {
			return false
		}
	}
	return true
}

func isPlain(value rawjson.Value) bool {
	if value.Kind() != rawjson.String || len(value) > maxFilterBytes {
		return value.Kind() == rawjson.Number
	}
	text := string(value.Text())
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-.,:#+", r)
	}
	return !strings.ContainsFunc(text, special) && !hostLike.MatchString(text) && isSearch(value)
}
