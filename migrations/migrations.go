// Package migrations holds the schema. A migration that has been released is never edited, and a
// new one must leave the previous release able to run. Each file is applied as one transaction.
// There are no down migrations, since they would lose data.
package migrations

import "embed"

// Files are the migrations, numbered from 1 with no gap.
//
//go:embed *.sql
var Files embed.FS
