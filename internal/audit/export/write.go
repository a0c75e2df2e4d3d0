// Package export writes a workspace's audit log as JSON Lines or CSV, and verifies such a file. It
// needs no database, and its memory does not grow with the log.
package export

import (
	"bufio"
	"context"
	"encoding/hex"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	bufferSize       = 64 << 10
	checkpointPrefix = `{"checkpoint":`
)

// Source reads one workspace's log. It calls begin once, then each for every entry in order, and
// returns a checkpoint of the last. It may reuse an entry once each has returned.
type Source func(ctx context.Context, begin func(total int64), each func(*audit.Entry) error) (audit.Checkpoint, error)

// Write streams the log as JSON Lines. The checkpoint comes last, and only if the source
// succeeded, so a file without one is known to be cut off.
func Write(ctx context.Context, w io.Writer, source Source) error {
	out := bufio.NewWriterSize(w, bufferSize)
	var line []byte
	checkpoint, err := source(ctx, func(int64) {}, func(entry *audit.Entry) error {
		line = append(appendEntry(line[:0], embeddable(*entry)), '\n')
		_, err := out.Write(line)
		return err
	})
	if err != nil {
		_ = out.Flush() // It ends the output at a whole line. The first error is the one to report.
		return err
	}
	signed, err := rawjson.Marshal(checkpoint)
	if err != nil {
		return err
	}
	_, _ = out.WriteString(checkpointPrefix + string(signed) + "}\n") // Flush reports a failure.
	return out.Flush()
}

// embeddable turns stored JSON that has been damaged into a string, which can neither break its
// line nor match its hash.
func embeddable(entry audit.Entry) *audit.Entry {
	if !isCompactObject(entry.Details) {
		entry.Details = appendString(nil, string(entry.Details))
	}
	if body := entry.Content.Body; body != nil && !isCompactObject(body) {
		entry.Content.Body = appendString(nil, string(body))
	}
	return &entry
}

// appendEntry writes the one spelling that a line may have. Verify compares lines with it, so old
// exports depend on it.
func appendEntry(out []byte, e *audit.Entry) []byte {
	out = strconv.AppendInt(append(out, `{"seq":`...), e.Seq, 10)
	out = appendString(append(out, `,"type":`...), e.Type)
	out = e.OccurredAt.UTC().Truncate(time.Microsecond).AppendFormat(append(out, `,"timestamp":"`...), time.RFC3339Nano)
	out = appendString(append(out, `","workspace":`...), e.Workspace)
	out = appendString(append(out, `,"actor":`...), e.Actor.Name)
	out = appendString(append(out, `,"entrance":`...), string(e.Actor.Entrance))
	out = appendString(append(out, `,"subject":`...), e.Subject)
	if id := approvalID(&e.Event); id != "" {
		out = appendString(append(out, `,"approval_id":`...), id)
	}
	out = append(append(out, `,"details":`...), e.Details...)
	if len(e.ContentHash) > 0 {
		out = appendHex(append(out, `,"content_hash":`...), e.ContentHash)
	}
	out = appendHex(append(out, `,"prev_hash":`...), e.PrevHash)
	out = appendHex(append(out, `,"hash":`...), e.Hash)
	if e.Content.Body != nil {
		out = appendHex(append(out, `,"salt":`...), e.Content.Salt)
		out = append(append(out, `,"content":`...), e.Content.Body...)
	}
	if e.Withheld {
		out = append(out, `,"withheld":true`...)
	}
	return append(out, '}')
}

func approvalID(event *audit.Event) string {
	if strings.HasPrefix(event.Type, "approval.") {
		return event.Subject
	}
	return ""
}

func appendHex(out, data []byte) []byte {
	return append(hex.AppendEncode(append(out, '"'), data), '"')
}

func appendString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := rawjson.Text(strings.ToValidUTF8(text, "\uFFFD")).MarshalJSON() // It never fails.
			return append(out, quoted...)
		}
	}
	return append(append(append(out, '"'), text...), '"')
}
