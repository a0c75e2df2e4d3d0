// Package sql tells whether a PostgreSQL statement only reads.
//
// The text is parsed with PostgreSQL 18's grammar. Every kind of clause, function, operator and type in
// it must be on a list of harmless ones, so whatever this package has not heard of does not pass.
//
// It sees the text and never the database. A view, a row security policy or a foreign table can run
// code when it is read. So can a user's function that overloads a built-in name, or that takes a table's
// row and is written like one of its columns.
package sql

import (
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-dev/oliphant/parser"

	"github.com/approvald/approvald/internal/policy/inspect"
)

const (
	maxBytes = 32768

	// BenchmarkReadsOnly shows how well these fit.
	baseCost     = 1000
	costPerByte  = 8
	costPerToken = 70

	errSyntax inspect.Unclear = "the query is not valid PostgreSQL"
)

// Cost bounds the work that ReadsOnly does on the text, in units of about 50 ns.
func Cost(text string) int64 {
	if len(text) > maxBytes {
		return 1
	}
	return baseCost + costPerByte*int64(len(text)) + costPerToken*mostTokens(text)
}

// mostTokens counts each word and each symbol, inside strings and comments too.
func mostTokens(text string) int64 {
	var count int64
	inWord := false
	for _, r := range text {
		isWord := r == '_' || r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r)
		if isWord && !inWord || !isWord && !unicode.IsSpace(r) {
			count++
		}
		inWord = isWord
	}
	return count
}

// ReadsOnly reports whether the text is one SELECT, VALUES, TABLE or SHOW statement, or the EXPLAIN of a
// query, that changes nothing, locks no rows and calls only known harmless functions. An error is always
// inspect.Unclear.
func ReadsOnly(text string) (bool, error) {
	if err := checkText(text); err != nil {
		return false, err
	}
	tree, err := parser.ParseToTree(text)
	if err != nil {
		return false, errSyntax
	}
	switch len(tree.GetStmts()) {
	case 0:
		return false, inspect.Unclear("the query holds no statement")
	case 1:
		return treeReadsOnly(tree.GetStmts()[0].GetStmt())
	}
	return false, nil
}
