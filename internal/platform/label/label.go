// Package label reads the text by which callers select a label. That is "key:value", and since both
// may hold colons, the key may be written as a JSON string to say where it ends.
package label

import (
	"encoding/json"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// GateSeal is the key of the label with which the MCP gate knows its own requests. Its value is new for each.
const GateSeal = "mcp_seal"

// Selector is the label that a caller means.
type Selector struct {
	// Pair is the key, a colon and the value.
	Pair string
	// Key is set where Pair has several colons and the caller said which one ends the key.
	Key string
}

// Of selects exactly one label.
func Of(key, value string) Selector {
	s := Selector{Pair: key + ":" + value}
	if s.Ambiguous() {
		s.Key = key
	}
	return s
}

// Parse reads the API's spelling.
func Parse(text string) Selector {
	if key, value, quoted := cutQuoted(text, ":"); quoted {
		return Of(key, value)
	}
	return Selector{Pair: text}
}

// ParseTyped also reads KEY=VALUE, as people type it in a command or a form. The first "=" wins over any colon.
func ParseTyped(text string) Selector {
	if key, value, quoted := cutQuoted(text, ":="); quoted {
		return Of(key, value)
	}
	if key, value, found := strings.Cut(text, "="); found {
		return Of(key, value)
	}
	return Selector{Pair: text}
}

// cutQuoted splits text that begins with a JSON string and then one of the signs.
func cutQuoted(text, signs string) (key, value string, quoted bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if !strings.HasPrefix(text, `"`) || decoder.Decode(&key) != nil || key == "" {
		return "", "", false
	}
	rest := text[decoder.InputOffset():]
	if strings.IndexAny(rest, signs) != 0 {
		return "", "", false
	}
	return key, rest[1:], true
}

// Split returns the key and the value. Where nothing says otherwise, the key ends at the first colon.
func (s Selector) Split() (key, value string, found bool) {
	if s.Key == "" {
		return strings.Cut(s.Pair, ":")
	}
	return s.Key, s.Pair[len(s.Key)+1:], true
}

// Ambiguous reports whether different labels would fit.
func (s Selector) Ambiguous() bool { return s.Key == "" && strings.Count(s.Pair, ":") > 1 }

// AtFirstColon reads an ambiguous selector as most are meant: with no colon in the key.
func (s Selector) AtFirstColon() Selector {
	s.Key, _, _ = strings.Cut(s.Pair, ":")
	return s
}

// String is the spelling that Parse reads.
func (s Selector) String() string {
	if s.Key == "" && strings.HasPrefix(s.Pair, `"`) && strings.Count(s.Pair, ":") == 1 {
		s = s.AtFirstColon() // Otherwise the key's own quotes would be taken off.
	}
	if s.Key == "" {
		return s.Pair
	}
	key, _ := rawjson.Text(s.Key).MarshalJSON() // It never fails.
	return string(key) + s.Pair[len(s.Key):]
}
