package protocol

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Decode reads one message, or a batch of them.
func Decode(data []byte) (messages []jsonrpc.Message, batch bool, _ error) {
	parts := []json.RawMessage{data}
	if batch = bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")); batch {
		parts = nil
		_ = json.Unmarshal(data, &parts) // It fails only for what is not JSON.
	}
	if len(parts) == 0 || !json.Valid(data) {
		return nil, batch, errors.New("it is not JSON, or is an empty batch")
	}
	for _, part := range parts {
		message, err := jsonrpc.DecodeMessage(part)
		if err != nil {
			return nil, batch, err
		}
		messages = append(messages, message)
	}
	return messages, batch, nil
}

// Lines is the stdio transport. A line that is no message, such as a banner, goes to stray, where the
// SDK would end the connection.
func Lines(in io.Reader, out io.WriteCloser, stray io.Writer) mcp.Connection {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 64<<10), mcp.DefaultMaxLineLength)
	transport := &mcp.IOTransport{Reader: io.NopCloser(&messageLines{lines: lines, stray: stray}), Writer: out, MaxLineLength: -1}
	connection, _ := transport.Connect(context.Background()) // It only wraps the two ends.
	return connection
}

// brokenAnswer finds the id, first or last, of an answer that cannot be read, such as one with Python's NaN. Its
// request must fail and not hang, and its result may be one that nobody should see yet.
var brokenAnswer = regexp.MustCompile(strings.NewReplacer("VERSION", `"jsonrpc": ?"2.0"`, "ID", `"id": ?"?([1-9]\d{0,14})"?`, "BODY", `"(?:result|error)":`).
	Replace(`^\{(?:(?:VERSION, ?ID|ID, ?VERSION), ?BODY|BODY.*, ?VERSION, ?ID\}\n)`))

type messageLines struct {
	lines  *bufio.Scanner
	stray  io.Writer
	unread []byte
}

func (m *messageLines) Read(into []byte) (int, error) {
	for len(m.unread) == 0 {
		if !m.lines.Scan() {
			if m.lines.Err() != nil {
				return 0, errors.New("a message is over 16 MiB, or could not be read")
			}
			return 0, io.EOF
		}
		line := bytes.Trim(m.lines.Bytes(), "\ufeff \t\r")
		if len(line) == 0 {
			continue
		}
		line = append(bytes.Clone(line), '\n')
		if _, _, err := Decode(line); err == nil {
			m.unread = line
		} else if id := brokenAnswer.FindSubmatch(line); id != nil {
			m.unread = fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"result":0}`+"\n", bytes.Join(id[1:], nil))
		} else {
			_, _ = m.stray.Write(line)
		}
	}
	n := copy(into, m.unread)
	m.unread = m.unread[n:]
	return n, nil
}
