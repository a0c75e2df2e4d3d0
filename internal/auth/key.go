package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/ids"
)

// The types of the events that changes to principals and keys record.
const (
	EventPrincipalCreated = "principal.created"
	EventPrincipalUpdated = "principal.updated"
	EventKeyCreated       = "key.created"
	EventKeyRevoked       = "key.revoked"
)

const (
	// The prefix lets people and secret scanners recognise a key.
	tokenPrefix = "apk_"
	hintLength  = len(tokenPrefix) + 6
)

// Key is one of a principal's credentials.
type Key struct {
	ID        string
	Principal string
	Role      Role
	Hint      string
	// Token is the secret itself. Only a new key has it: the database keeps its hash.
	Token     string
	CreatedAt time.Time
	RevokedAt *time.Time
}

// KeyRef finds a key among all workspaces.
type KeyRef struct {
	WorkspaceID int64
	ID          string
}

// TokenHash is how a token is stored and looked up.
type TokenHash [sha256.Size]byte

// NewKey makes a key with a fresh token.
func NewKey() Key {
	token := tokenPrefix + strings.ToLower(rand.Text()+rand.Text())
	return Key{ID: ids.Key.New(), Hint: token[:hintLength], Token: token}
}

// HashToken hashes a token.
func HashToken(token string) TokenHash {
	return sha256.Sum256([]byte(token))
}
