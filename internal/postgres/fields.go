package postgres

import "strings"

// fields tie each expression that a query selects to the place in a T where it is read. They are for
// rows too wide to check a SELECT against a Scan by eye.
type fields[T any] []struct {
	sql    string
	target func(*T) any
}

func (fs fields[T]) selectList() string {
	list := make([]string, len(fs))
	for i, f := range fs {
		list[i] = f.sql
	}
	return strings.Join(list, ", ")
}

// targets are the arguments for Scan.
func (fs fields[T]) targets(into *T) []any {
	targets := make([]any, len(fs))
	for i, f := range fs {
		targets[i] = f.target(into)
	}
	return targets
}
