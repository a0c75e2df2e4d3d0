package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// role is what an argument means to its tool, guessed from its name and its values. Any role but plain
// makes the argument one that a rule must bound, so a wrong guess of that kind only costs a proposal.
// It is worded for a sentence.
type role string

const (
	plain   role = "other arguments"
	command role = "a command"
	code    role = "code"
	query   role = "SQL"
	file    role = "a path"
	address role = "a URL"
	amount  role = "an amount of money"
	// choice picks what the tool does, or where: a method, an environment, a currency.
	choice role = "a choice of what to do"
)

// The words, in the names of arguments and tools, that give roles away.
const (
	commandWords = "command commands cmd cmds cmdline commandline argv shell bash keystrokes"
	codeWords    = "script scripts expression expr formula snippet program js javascript python lua eval graphql mutation cypher patch diff"
	queryWords   = "sql"
	fileWords    = "path paths file files filename filenames filepath dir dirs directory directories folder folders cwd workdir pathname"
	addressWords = "url urls uri uris href link endpoint"
	choiceWords  = "method action operation op verb subcommand env environment force sudo host hostname"
	amountWords  = "amount amt price cost fee fees cents dollars usd eur gbp salary balance budget subtotal tip spend bid refund payment payout charge credit credits " +
		"money funds wage bonus discount due tax costs dollar euro euros pence pennies yen rupees paise jpy cad aud chf inr cny btc eth usdc usdt wei gwei sats satoshis"
	idWords       = "id ids number no key uuid ref type method status name date at"
	numberedWords = "account acct to from recipient payee customer user order invoice card phone zip code routing sku"
	secretWords   = "password passwd passphrase secret token key apikey credential credentials authorization auth cookie pin otp ssn cvv"
	remarkWords   = "description explanation justification reason comment title id name"

	moneyToolWords = "pay payment payments payout refund refunds charge purchase buy sell trade invoice withdraw withdrawal deposit " +
		"wire funds money reimburse reimbursement checkout credit credits debit fund spend bill payroll remit disburse donate donation tip bid bet " +
		"voucher coupon gift discount rebate cashback compensate compensation topup balance wallet loan"
	// A transfer of one of these moves no money.
	handOverWords = "human humans agent agents call chat conversation ticket file files"
	changingVerbs = "create add insert update modify edit change set write put post send publish delete remove drop destroy purge terminate " +
		"cancel close book return exchange merge deploy grant revoke reset"
	readingVerbs = "get list search find read lookup fetch show view describe check count calculate estimate"

	currencies = "USD|EUR|GBP|JPY|CAD|AUD|CHF|INR|CNY|BTC|ETH|dollars|euros|cents"
)

var (
	addressText = regexp.MustCompile(`^\s*[A-Za-z][A-Za-z0-9+.-]*://`)
	fileText    = regexp.MustCompile(`^(/|~/|\.\.?/|[A-Za-z]:\\)[^\n]*$`)
	queryText   = regexp.MustCompile(`(?is)^[\s(]*(select\s.*\bfrom\s|select\s+[\d*]|select\s+\w+\(|with\s+\w+\s+as\s*\(|insert\s+into\s|update\s+\S+\s+set\s|` +
		`delete\s+from\s|(drop|alter|create|truncate)\s+(table|index|view|schema|database)\s)`)
	moneyText   = regexp.MustCompile(`^-?((\p{Sc}|` + currencies + `)\s*\d[\d.,]*|\d[\d.,]*\s*(\p{Sc}|` + currencies + `))$`)
	commandText = regexp.MustCompile(`^(sudo|ls|cd|cat|rm|mv|cp|mkdir|git|grep|curl|wget|npm|npx|pip|python3?|node|bash|sh|docker|kubectl|chmod|echo|pwd)( |$)`)
	codeText    = regexp.MustCompile(`^(import \w|from \S+ import |def \w+\(|function\b.*\(|print\(|console\.log\(|#!/)`)
)

// roleOfText reads only the start, which is enough to tell.
func roleOfText(text string) role {
	text = text[:min(len(text), 200)]
	switch {
	case moneyText.MatchString(text):
		return amount
	case !strings.ContainsAny(text, " /\\(\n"):
		return plain
	case addressText.MatchString(text):
		return address
	case fileText.MatchString(text):
		return file
	case queryText.MatchString(text):
		return query
	case commandText.MatchString(text):
		return command
	case codeText.MatchString(text):
		return code
	}
	return plain
}

func (arg *argument) findRole(tool wordlist.Name) role {
	own := wordlist.Split(arg.name)
	switch {
	case arg.isAmount(own, tool):
		return amount
	case arg.texts == 0 && own.EndsIn("force sudo"):
		return choice
	case arg.texts == 0 && arg.nulls < arg.seen:
		return plain
	case own.EndsIn(commandWords) || own.Mentions(commandWords) && own.EndsIn("line text string"):
		return command
	case own.EndsIn(queryWords) || own.EndsIn("query queries statement statements") && (own.Mentions(queryWords) || roleOfTool(tool) == query || arg.looks[query] > 0):
		return query
	case own.EndsIn(codeWords) || own.EndsIn("code") && arg.phrases > 0: // A country's code is one word.
		return code
	case own.EndsIn(addressWords):
		return address
	case own.EndsIn(fileWords) || own.Mentions("file") && own.EndsIn("name"):
		return file
	case len(own) == 1 && own.Mentions(choiceWords) || own.Mentions("http") && own.EndsIn("method"):
		return choice
	case own.EndsIn("question prompt message text") && tool.Mentions("confirm confirmation approval permission"):
		return choice // The answer is to these words, as with `approvald ask "Deploy?"`.
	case own.EndsIn("content contents text body message") && tool.Mentions("file files write edit"):
		return plain // It is stored, and not run.
	}
	for _, looks := range []role{command, code, query, address, file, amount} {
		// A message may begin like any of these now and then.
		if arg.texts > 0 && 5*arg.looks[looks] >= arg.texts {
			return looks
		}
	}
	return plain
}

func (arg *argument) isAmount(own, tool wordlist.Name) bool {
	switch {
	case arg.numbers+arg.decimals == 0 && !own.EndsIn("amount price cents"), own.EndsIn(idWords):
		return false
	case onlyReads(tool) && own.Mentions("min max"):
		return false
	case own.EndsIn("value quantity units") && (movesMoney(tool) || tool.Mentions("send") || wordlist.Split(strings.Join(arg.path, " ")).Mentions(amountWords)):
		return true
	}
	joined := strings.Join(own, "") // For "amounts", "totalprice" and "USDAmount".
	return own.Mentions(amountWords) || own.EndsIn("total sum") || strings.Contains(joined, "amount") || strings.Contains(joined, "price")
}

func (arg *argument) isMeansOfPayment() bool {
	return wordlist.Split(arg.name).Mentions("payment iban currency")
}

// roleInContext settles the roles that depend on the tool's other arguments.
func (all *arguments) roleInContext(arg *argument) role {
	own := wordlist.Split(arg.name)
	switch {
	case arg.role == plain && own.EndsIn("currency") && all.movesMoney:
		return choice
	case arg.role == plain && all.movesMoney && !all.namesAmount && (arg.isQuantity() || arg.spellsQuantity()):
		return amount // Any number could be the one.
	case arg.role == plain && len(arg.path) > 0 && wordlist.Split(arg.path[0]).Mentions("args arguments flags options env environment stdin input") && all.has(command):
		return code // These change what the command does, and shell() does not see them.
	case arg.role == plain && arg.texts+arg.numbers+arg.nulls < arg.seen && all.has(command):
		return choice // A switch, which may turn a sandbox off.
	case arg.role == plain && own.EndsIn("user username as host server container pod") && all.has(command):
		return choice // Where it runs, and as whom.
	case arg.role == command && arg.phrases == 0 && arg.lists == 0 && all.hasFileBeside():
		return choice // An editor's "view" and "create".
	}
	return arg.role
}

func (all *arguments) hasFileBeside() bool {
	for _, arg := range all.byPath {
		if arg.role == file && !arg.namesFolder() {
			return true
		}
	}
	return false
}

func (arg *argument) namesFolder() bool {
	return wordlist.Split(arg.name).Mentions("cwd workdir dir directory folder")
}

// roleOfTool says what a tool runs, going by its name.
func roleOfTool(tool wordlist.Name) role {
	switch {
	case tool.Mentions("sql psql postgres postgresql mysql sqlite") && !tool.Mentions("list describe"), tool.Mentions("db database") && tool.Mentions("query execute run"),
		tool.Mentions("query") && (len(tool) == 1 || tool.Mentions("run exec execute")):
		return query
	case onlyReads(tool) && !tool.Mentions("bash shell"):
		return plain
	case tool.Mentions("bash shell sh zsh terminal cmd command exec ssh powershell"):
		return command
	case tool.Mentions("python javascript js eval evaluate repl interpreter"), tool.Mentions("code script") && tool.Mentions("run execute"):
		return code
	}
	return plain
}

func (r role) order() int {
	return slices.Index([]role{choice, code, file, address, query, command}, r)
}

// onlyReads goes by the first verb, so that "delete_list" does not read, and "get_refund" does not pay.
func onlyReads(n wordlist.Name) bool {
	verb := slices.IndexFunc(n, func(word string) bool {
		return wordlist.Has(readingVerbs+" "+changingVerbs+" pay refund run exec execute", word)
	})
	return verb >= 0 && wordlist.Has(readingVerbs, n[verb]) && !n.Mentions("and or")
}

func changesSomething(n wordlist.Name) bool { return n.Mentions(changingVerbs) && !onlyReads(n) }

func movesMoney(n wordlist.Name) bool {
	pays := n.Mentions(moneyToolWords) || n.Mentions("transfer") && !n.Mentions(handOverWords) || n.Mentions("order") && n.Mentions("place create submit") || n.Mentions("top") && n.Mentions("up")
	return pays && !onlyReads(n)
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' })
}
