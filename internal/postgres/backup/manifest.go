// Package backup writes and reads the backup file, a gzipped tar that docs/reference/formats.md describes.
// It streams both ways, and needs no database. The file holds rows and never SQL.
package backup

import (
	"fmt"
	"time"
)

const (
	formatName    = "approvald-backup"
	formatVersion = 1

	manifestMember   = "manifest.json"
	secretsKeyMember = "secrets.key"
	checksumsMember  = "SHA256SUMS"

	// A tar member states its size first, so a table is cut into parts that fit in memory.
	partSize = 8 << 20
)

// Manifest says what a backup holds. Its JSON form is what is stored.
type Manifest struct {
	// TakenAt is by the database's clock. Whatever was acknowledged before it is in the backup.
	TakenAt time.Time `json:"taken_at"`
	// SchemaVersion is approvald's last migration, and JobSchemaVersion is River's.
	SchemaVersion    int `json:"schema_version"`
	JobSchemaVersion int `json:"job_schema_version"`
	PostgresVersion  int `json:"postgres_version"`
	// SecretsKeyFingerprint is in hex. It is empty if the database has yet to be given a key.
	SecretsKeyFingerprint string  `json:"secrets_key_fingerprint"`
	Tables                []Table `json:"tables"`
}

// Table names the columns that its rows have, in their order.
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
}

// format is the part of the manifest that every version keeps.
type format struct {
	Name    string `json:"format"`
	Version int    `json:"format_version"`
}

func partName(table string, number int) string { return fmt.Sprintf("tables/%s/%08d", table, number) }

// checksumLine is as sha256sum writes it.
func checksumLine(member string, sum []byte) string { return fmt.Sprintf("%x  %s\n", sum, member) }
