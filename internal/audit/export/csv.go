package export

import (
	"bufio"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Excel reads UTF-8 only after a byte-order mark.
const csvHeader = charset.Mark + "seq,timestamp,type,workspace,actor,entrance,subject,details,content,content_hash,prev_hash,hash,withheld\r\n"

type csvWriter struct {
	out    *bufio.Writer
	fields fields
	begun  bool
}

func (w *csvWriter) write(line []byte) error {
	if isCheckpointLine(line) && isCompactObject(line) {
		return w.writeCheckpoint(rawjson.Value(line).Get("checkpoint"))
	}
	f := &w.fields
	if err := f.split(line); err != nil {
		return err
	}
	return w.writeRow(f.seq, f.timestamp, f.eventType, f.workspace, f.actor, f.entrance, f.subject,
		f.details, f.content, f.contentHash, f.prevHash, f.hash, f.withheld)
}

// writeCheckpoint puts all of it under details, from where it can be copied and used as an earlier one.
func (w *csvWriter) writeCheckpoint(checkpoint rawjson.Value) error {
	issuedAt, _ := checkpoint.Get("iat").Int()
	timestamp := appendString(nil, time.Unix(issuedAt, 0).UTC().Format(time.RFC3339))
	return w.writeRow(checkpoint.Get("seq"), timestamp, appendString(nil, audit.CheckpointWebhook), checkpoint.Get("workspace"),
		nil, nil, nil, checkpoint, nil, nil, nil, checkpoint.Get("hash"), nil)
}

func (w *csvWriter) writeRow(seq rawjson.Value, values ...rawjson.Value) error {
	var row strings.Builder
	if !w.begun {
		w.begun = true
		row.WriteString(csvHeader)
	}
	number, _ := seq.Int()
	row.WriteString(strconv.FormatInt(number, 10))
	for _, value := range values {
		// Always quoted, so that a reader that also splits on spaces keeps the cell whole.
		row.WriteString(`,"` + strings.ReplaceAll(asCell(readable(value)), `"`, `""`) + `"`)
	}
	row.WriteString("\r\n")
	_, err := w.out.WriteString(row.String())
	return err
}

// readable leaves no tab or line break, which a spreadsheet might take for the end of a cell.
func readable(value rawjson.Value) string {
	switch value.Kind() {
	case rawjson.Absent:
		return ""
	case rawjson.String:
		return display.Line(string(value.Text())).String()
	}
	return display.JSONLine(value).String()
}
