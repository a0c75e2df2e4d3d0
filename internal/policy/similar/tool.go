package similar

import (
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// All that is known of a tool is its name. A word that suggests danger outweighs any that suggests safety.
const (
	destroyingWords = `delete del remove rm rmdir rmtree unlink drop dropdb destroy purge truncate erase wipe kill
		terminate trash shred prune uninstall teardown nuke flushall flushdb shutdown reboot poweroff deletion removal`
	runningWords = `run exec execute eval evaluate launch spawn invoke shell bash sh zsh powershell terminal
		python node js javascript script interpreter repl sudo ssh`
	// With these, a path names more than something to read or write in place.
	spreadingWords = `start source load install apply deploy chmod chown permission upload send share publish attach
		email mail post restore migrate move mv rename http request api`
	databaseWords = `sql db database postgres postgresql pg psql mysql sqlite mongo mongodb redis bigquery snowflake
		clickhouse duckdb athena cypher graphql gql soql`
	secretWords = `secret password passwd credential token key apikey vault env ssn`

	// These say that a tool reads wherever they stand, as in "web_search" and "jira_get_issue".
	readingVerbs = `get read search find fetch lookup describe show retrieve inspect browse grep glob ls`
	// These can be nouns, as in "empty_list", so they do not count at the end.
	readingOpeners = `list view count query stat`
	changingVerbs  = `create add set put patch update upsert edit write save insert append replace modify
		move rename copy send reply forward submit buy pay cancel close approve reject assign mark reset clear revoke
		enable disable start stop restart apply import sync lock unlock reserve redeem pop consume ban empty and or then`
	// These are verbs before the reading word, and nouns after it: "book_show", but "get_order".
	changingOpeners = `post book order charge refund transfer merge grant claim archive block change`
)

// onlyReads reports whether a tool's name says that it changes nothing and returns no secret.
func onlyReads(tool wordlist.Name) bool {
	if tool.Mentions(secretWords) || tool.Mentions(runningWords) || wordlist.HasAny(changingVerbs, tool) {
		return false
	}
	for i, word := range tool {
		if wordlist.Has(changingOpeners, word) {
			return false
		}
		if wordlist.Has(readingVerbs, word) || wordlist.Has(readingOpeners, word) && (i < len(tool)-1 || i == 0) {
			return true
		}
	}
	return false
}
