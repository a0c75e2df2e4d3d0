package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The salt's size must be fixed, or the start of a body could be moved into it under the same hash.
const saltSize = 16

// entryReader turns lines into entries, reusing its memory. An entry lasts until the next read.
type entryReader struct {
	fields    fields
	entry     audit.Entry
	respelt   []byte
	firstFlaw error
}

// read accepts a line only if all that it says is covered by the entry's hashes.
func (r *entryReader) read(line []byte) (*audit.Entry, error) {
	if err := r.fields.split(line); err != nil {
		return nil, err
	}
	r.decode()
	if r.firstFlaw != nil {
		return nil, r.firstFlaw
	}
	if string(r.fields.approvalID.Text()) != approvalID(&r.entry.Event) {
		return nil, errors.New("its approval_id does not agree with its type and subject")
	}
	if err := checkWithheld(&r.entry); err != nil {
		return nil, err
	}
	if r.respelt = appendEntry(r.respelt[:0], &r.entry); !bytes.Equal(r.respelt, line) {
		return nil, errors.New("it is not spelt as an export spells it: it was changed or reformatted")
	}
	return &r.entry, nil
}

func (r *entryReader) decode() {
	f := &r.fields
	e := &r.entry
	r.firstFlaw = nil

	var err error
	e.Seq, err = strconv.ParseInt(string(f.seq), 10, 64)
	r.require(err == nil, "seq", "a whole number")
	e.OccurredAt, err = time.Parse(time.RFC3339Nano, string(f.timestamp.Text()))
	r.require(err == nil && e.OccurredAt.Nanosecond()%1000 == 0, "timestamp", "a time in whole microseconds")
	e.Type = r.text("type", f.eventType)
	e.Workspace = r.text("workspace", f.workspace)
	e.Subject = r.text("subject", f.subject)
	e.Actor = audit.Actor{Name: r.text("actor", f.actor), Entrance: audit.Entrance(r.text("entrance", f.entrance))}
	e.Details = r.object("details", f.details)
	e.PrevHash = r.binary(e.PrevHash, "prev_hash", f.prevHash, sha256.Size)
	e.Hash = r.binary(e.Hash, "hash", f.hash, sha256.Size)

	e.ContentHash = e.ContentHash[:0]
	e.Content.Body = nil
	hasContent := f.content != nil || f.salt != nil
	if hasContent || f.contentHash != nil {
		e.ContentHash = r.binary(e.ContentHash, "content_hash", f.contentHash, sha256.Size)
	}
	if hasContent {
		e.Content = audit.Content{Salt: r.binary(e.Content.Salt, "salt", f.salt, saltSize), Body: r.object("content", f.content)}
	}
	e.Withheld = f.withheld != nil
	r.require(!e.Withheld || string(f.withheld) == "true", "withheld", "true, or absent")
}

// checkWithheld ties the mark, which no hash covers, to details that one does.
func checkWithheld(e *audit.Entry) error {
	switch {
	case !e.Withheld:
		return nil
	case string(e.Details.Get(audit.Maskable)) != "true":
		return errors.New("it is marked withheld, but its details do not say maskable")
	case len(e.ContentHash) == 0:
		return errors.New("it is marked withheld, but it never had content")
	case e.Content.Body != nil:
		return errors.New("it is marked withheld, but it has content")
	}
	return nil
}

func (r *entryReader) require(holds bool, key, expected string) {
	if !holds && r.firstFlaw == nil {
		r.firstFlaw = fmt.Errorf("its %s field must be %s", key, expected)
	}
}

// text refuses a line break, with which text could be moved between two fields under the same hash.
func (r *entryReader) text(key string, value rawjson.Value) string {
	text := string(value.Text())
	r.require(value.Kind() == rawjson.String && !strings.Contains(text, "\n"), key, "a string with no line break")
	return text
}

func (r *entryReader) object(key string, value rawjson.Value) rawjson.Value {
	r.require(value.Kind() == rawjson.Object, key, "a JSON object, as it was when it was stored")
	return value
}

func (r *entryReader) binary(reuse []byte, key string, value rawjson.Value, size int) []byte {
	data, ok := decodeHex(reuse[:0], value, size)
	if !ok {
		r.require(false, key, fmt.Sprintf("%d hex digits", 2*size))
	}
	return data
}

func decodeHex(out []byte, value rawjson.Value, size int) ([]byte, bool) {
	if value.Kind() != rawjson.String || len(value) != 2*size+2 {
		return out, false
	}
	out, err := hex.AppendDecode(out, value[1:len(value)-1])
	return out, err == nil
}
