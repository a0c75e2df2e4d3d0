// Package ids makes the public ids of stored things, and checks the ids and names that callers choose.
// An id's prefix says what it belongs to. Names are compared in the form that Fold gives.
package ids

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/oklog/ulid/v2"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// MaxNameBytes bounds every id and name that can be looked up. Two of them fit in one B-tree entry.
const MaxNameBytes = 512

// MaxCallIDBytes bounds a model's id for a call, which is only stored and echoed. Gateways pack
// the model's signed reasoning into it.
const MaxCallIDBytes = 16 << 10

// RulePrefix begins the name under which a policy rule decides. No principal has such a name.
const RulePrefix = "rule:"

// Prefix says what an id belongs to.
type Prefix string

// The prefixes.
const (
	Approval Prefix = "apr_"
	Key      Prefix = "key_"
	Webhook  Prefix = "whk_"
	Delivery Prefix = "msg_"
	Hold     Prefix = "hld_"
	Freeze   Prefix = "frz_"
	Grant    Prefix = "grt_"
	Channel  Prefix = "chn_"
	Notice   Prefix = "ntc_"
)

// New returns a fresh id. Ids begin with the time, which keeps index inserts together.
func (p Prefix) New() string {
	return string(p) + strings.ToLower(ulid.MustNew(ulid.Now(), rand.Reader).String())
}

// NewInOrder returns an id that sorts after this process's earlier ones, and so can be guessed from them.
func (p Prefix) NewInOrder() string {
	return string(p) + strings.ToLower(ulid.Make().String())
}

// FirstAt sorts after every id that was made before a time, and before all later ones.
func (p Prefix) FirstAt(t time.Time) string {
	return string(p) + strings.ToLower(ulid.MustNew(uint64(max(t.UnixMilli(), 0)), nil).String())
}

// Matches reports whether New could have made id. Anything else need not be looked up.
func (p Prefix) Matches(id string) bool {
	rest, ok := strings.CutPrefix(id, string(p))
	_, err := ulid.ParseStrict(rest)
	return ok && err == nil
}

// CheckName says why a caller's id or name cannot be stored or looked up.
func CheckName(name string) error { return check(name, MaxNameBytes) }

// CheckCallID says why the id of a call cannot be stored.
func CheckCallID(id string) error { return check(id, MaxCallIDBytes) }

func check(name string, maxBytes int) error {
	switch {
	case name == "":
		return errors.New("must not be empty")
	case len(name) > maxBytes:
		return fmt.Errorf("is %d bytes long, and the limit is %d", len(name), maxBytes)
	case !utf8.ValidString(name):
		return errors.New("must be valid Unicode, with no lone surrogate")
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("must not hold control characters")
	}
	return nil
}

// Fold gives the form in which names and emails are compared: without letter case, outer space
// or the choice between composed and decomposed accents. Stored keys depend on it.
func Fold(name string) string {
	return norm.NFC.String(cases.Fold().String(norm.NFD.String(strings.TrimSpace(name))))
}
