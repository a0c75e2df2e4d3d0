package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/charset"
)

// MaxDepth is how deeply arrays and objects may nest.
const MaxDepth = 128

// ErrTooDeep reports nesting beyond MaxDepth.
var ErrTooDeep = fmt.Errorf("arrays and objects nest more than %d deep", MaxDepth)

// DuplicateKeyError reports an object that has a key twice, which two readers could resolve
// differently.
type DuplicateKeyError struct {
	Pointer string
}

func (e *DuplicateKeyError) Error() string {
	return fmt.Sprintf("the key at %q appears twice", e.Pointer)
}

// Parse checks one JSON document, in any encoding that charset.Decode reads, and drops its white space.
func Parse(document []byte) (Value, error) {
	document, err := charset.Decode(document)
	if err != nil {
		return nil, err
	}
	compact := bytes.NewBuffer(make([]byte, 0, len(document)))
	if err := json.Compact(compact, document); err != nil {
		return nil, explainSyntax(document)
	}
	if _, err := check(compact.Bytes(), 0, 1); err != nil {
		return nil, err
	}
	return compact.Bytes(), nil
}

// Pointer extends a JSON pointer by some keys.
func Pointer(parent string, keys ...string) string {
	for _, key := range keys {
		parent += "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return parent
}

// explainSyntax parses again, since json.Compact does not say where it failed.
func explainSyntax(document []byte) error {
	err := json.Unmarshal(document, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	before := document[:syntax.Offset]
	if depthAtEnd(before) > MaxDepth {
		return ErrTooDeep // encoding/json calls its own, higher limit a syntax error.
	}
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Errorf("line %d, column %d: %w", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(line), err)
}

func depthAtEnd(prefix []byte) int {
	depth := 0
	for i := 0; i < len(prefix); i++ {
		switch prefix[i] {
		case '"':
			i = endOfString(prefix, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return depth
}

// check looks for deep nesting and duplicate keys in the value at start, and returns its end.
func check(data []byte, start, depth int) (int, error) {
	opener := data[start]
	if opener != '{' && opener != '[' {
		return endOfValue(data, start), nil
	}
	if depth > MaxDepth {
		return 0, ErrTooDeep
	}
	seen := map[string]struct{}{}
	at := start + 1
	for index := 0; data[at] != '}' && data[at] != ']'; index++ {
		if index > 0 {
			at++
		}
		var key string
		if opener == '{' {
			colon := endOfString(data, at)
			key = unquote(data[at:colon])
			at = colon + 1
			if _, twice := seen[key]; twice {
				return 0, &DuplicateKeyError{Pointer("", key)}
			}
			seen[key] = struct{}{}
		}
		var err error
		if at, err = check(data, at, depth+1); err != nil {
			if opener == '[' {
				key = strconv.Itoa(index)
			}
			return 0, under(key, err)
		}
	}
	return at + 1, nil
}

func under(key string, err error) error {
	if duplicate, ok := errors.AsType[*DuplicateKeyError](err); ok {
		return &DuplicateKeyError{Pointer("", key) + duplicate.Pointer}
	}
	return err
}
