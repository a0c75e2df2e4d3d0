// Package paging cuts lists by creation time and id. Neither ever changes, so a walk through the
// pages repeats nothing, and skips nothing that matched throughout.
package paging

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// Page sizes.
const (
	DefaultLimit = 50
	MaxLimit     = 200
)

// Request asks for up to Limit items after a cursor, or from the start if that is nil.
type Request struct {
	After *Cursor
	Limit int
}

// Page is some items, and the cursor for more, which is nil on the last page.
type Page[T any] struct {
	Items []T
	Next  *Cursor
}

// Cursor is the last item that a caller has seen.
type Cursor struct {
	CreatedAt time.Time
	ID        string
}

// String is the opaque form that callers hold. It is empty for a nil cursor.
func (c *Cursor) String() string {
	if c == nil {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString([]byte(strconv.FormatInt(c.CreatedAt.UnixMicro(), 10) + " " + c.ID))
}

// ParseCursor reads what String wrote for an item with this kind of id.
func ParseCursor(text string, kind ids.Prefix) (*Cursor, error) {
	if text == "" {
		return nil, nil
	}
	decoded, decodeErr := base64.RawURLEncoding.DecodeString(text)
	digits, id, _ := strings.Cut(string(decoded), " ")
	micros, parseErr := strconv.ParseUint(digits, 10, 56)
	if decodeErr != nil || parseErr != nil || !kind.Matches(id) {
		return nil, problem.New(problem.InvalidParameter, "cursor must be the next_cursor of an earlier page of this list")
	}
	return &Cursor{time.UnixMicro(int64(micros)), id}, nil
}
