// Package migrations holds the schema. A migration that has been released is never edited, and a
// new one leaves the previous release able to run, or the changelog says to stop it first. Each
// commits whole or not at all. There are no down migrations, since they would lose data.
package migrations

import "embed"

// Files are the migrations, numbered from 1 with no gap.
//
//go:embed *.sql
var Files embed.FS
