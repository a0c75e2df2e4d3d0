package export

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
)

var errNotJSON = errors.New("it is not JSON as an export spells it: it was changed, reformatted or cut off")

// fields are the members of an entry's line, not yet judged. They point into the line.
type fields struct {
	seq, eventType, timestamp, workspace, actor, entrance, subject, approvalID rawjson.Value
	details, contentHash, prevHash, hash, salt, content, withheld              rawjson.Value
}

func (f *fields) split(line []byte) error {
	*f = fields{}
	if !utf8.Valid(line) {
		return errNotUTF8
	}
	if byteAt(line, 0) != '{' {
		return errNotJSON
	}
	for at := 1; ; {
		start := skipKey(line, at)
		end := skipValue(line, start, 0)
		isLast := end == len(line)-1 && byteAt(line, end) == '}'
		if !isLast && byteAt(line, end) != ',' {
			return errNotJSON
		}
		if err := f.set(line[at+1:start-2], line[start:end]); err != nil || isLast {
			return err
		}
		at = end + 1
	}
}

func (f *fields) set(key []byte, value rawjson.Value) error {
	switch field := f.named(key); {
	case field == nil:
		return fmt.Errorf("it has the key %s, which no hash covers", quote(string(key)))
	case *field != nil:
		return fmt.Errorf("it has the key %s twice", quote(string(key)))
	default:
		*field = value
		return nil
	}
}

func (f *fields) named(key []byte) *rawjson.Value {
	switch string(key) {
	case "seq":
		return &f.seq
	case "type":
		return &f.eventType
	case "timestamp":
		return &f.timestamp
	case "workspace":
		return &f.workspace
	case "actor":
		return &f.actor
	case "entrance":
		return &f.entrance
	case "subject":
		return &f.subject
	case "approval_id":
		return &f.approvalID
	case "details":
		return &f.details
	case "content_hash":
		return &f.contentHash
	case "prev_hash":
		return &f.prevHash
	case "hash":
		return &f.hash
	case "salt":
		return &f.salt
	case "content":
		return &f.content
	case "withheld":
		return &f.withheld
	}
	return nil
}

// quote makes text from a file short, and safe to print.
func quote(text string) string {
	const maxBytes = 100
	return `"` + display.Line(shorten.Text(text, maxBytes)).String() + `"`
}
