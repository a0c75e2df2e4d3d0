package sql

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-dev/oliphant/ast"
	"github.com/sqlc-dev/oliphant/parser"
	"google.golang.org/protobuf/proto"

	"github.com/approvald/approvald/internal/policy/inspect"
)

const (
	maxDepth     = 64
	maxSymbolRun = 200

	// The parser may read this many tokens, counting each time that it goes back over one.
	baseTokenReads    = 400
	tokenReadsPerByte = 2
)

// checkText refuses text that servers would split into tokens in different ways, and text on which the
// parser would take more than linear time.
func checkText(text string) error {
	switch {
	case len(text) > maxBytes:
		return inspect.Unclear("the query is longer than 32,768 bytes")
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return inspect.Unclear("the query holds a NUL or is not valid Unicode")
	case hasLongSymbolRun(text):
		return inspect.Unclear("the query has more than 200 operator characters in a row")
	}

	encoded, err := parser.ScanToProtobuf(text)
	var scan ast.ScanResult
	if err != nil || proto.Unmarshal(encoded, &scan) != nil {
		return errSyntax
	}
	var tokens []ast.Token
	for _, token := range scan.GetTokens() {
		if endsElsewhereWithEscapes(text[token.GetStart():token.GetEnd()]) {
			return inspect.Unclear("a string in the query has a backslash before a quote, so where it ends depends on the server's settings")
		}
		if kind := token.GetToken(); kind != ast.Token_SQL_COMMENT && kind != ast.Token_C_COMMENT {
			tokens = append(tokens, kind)
		}
	}
	return checkNesting(tokens, len(text))
}

// hasLongSymbolRun guards the lexer, which reads the rest of such a run again for each operator in it.
func hasLongSymbolRun(text string) bool {
	run := 0
	for i := range len(text) {
		if strings.IndexByte("+-*/<>=~!@#%^&|`?", text[i]) < 0 {
			run = 0
		} else if run++; run > maxSymbolRun {
			return true
		}
	}
	return false
}

// endsElsewhereWithEscapes reports whether the token is a plain string such as 'a\'. With
// standard_conforming_strings off, which any session can choose, the backslash escapes the quote, and
// what looked like the next string is run as SQL.
func endsElsewhereWithEscapes(token string) bool {
	if !strings.HasPrefix(token, "'") {
		return false
	}
	for i := 0; i < len(token)-1; i++ {
		if token[i] != '\\' {
			continue
		}
		i++
		if token[i] == '\'' {
			return true
		}
	}
	return false
}

// checkNesting works out the most that the parser could read. In a few places it tries one reading of a
// bracket and goes back to try another, so its work doubles with each such bracket inside another.
func checkNesting(tokens []ast.Token, textBytes int) error {
	// A failed try builds an error, and counts the characters before it.
	failedTry := 10 + textBytes/128
	allowance := baseTokenReads + tokenReadsPerByte*textBytes

	// For the top level and each open bracket, how many times a token in it may be read.
	reads := []int{1}
	for i, token := range tokens {
		times := reads[len(reads)-1]
		allowance -= times
		switch token {
		case ast.Token_CREATE:
			allowance -= times * failedTry
		case '(', '[':
			if mayBeReadTwice(tokens, i) {
				allowance -= times * failedTry
				times *= 2
			} else if i+1 < len(tokens) && startsQuery(tokens[i+1]) {
				// A subquery is a try too, which fails again each time that a mistake in it is reread.
				allowance -= (times - 1) * failedTry
			}
			reads = append(reads, times)
		case ')', ']':
			if len(reads) == 1 {
				return errSyntax
			}
			reads = reads[:len(reads)-1]
		}
		if allowance < 0 || len(reads) > maxDepth+1 {
			return inspect.Unclear("the query is nested too deeply")
		}
	}
	return nil
}

// mayBeReadTwice reports whether the bracket belongs to a function that has two syntaxes, or starts like
// "((SELECT" or "(VALUES", which may go on as a query or as an expression. VALUES is not a reserved word.
func mayBeReadTwice(tokens []ast.Token, bracket int) bool {
	if bracket > 0 {
		switch tokens[bracket-1] {
		case ast.Token_SUBSTRING, ast.Token_OVERLAY, ast.Token_JSON_OBJECT:
			return true
		}
	}
	for i, token := range tokens[bracket+1:] {
		if token != '(' {
			return token == ast.Token_VALUES || i > 0 && startsQuery(token)
		}
	}
	return false
}

func startsQuery(token ast.Token) bool {
	return token == ast.Token_SELECT || token == ast.Token_VALUES || token == ast.Token_TABLE || token == ast.Token_WITH
}
