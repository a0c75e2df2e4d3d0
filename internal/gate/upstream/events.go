package upstream

import (
	"bufio"
	"bytes"
	"io"
	"iter"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxEventBytes = mcp.DefaultMaxEventSize

// events yields the data of each server-sent event. It ends at one that is too large.
func events(stream io.Reader) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		lines := bufio.NewScanner(stream)
		lines.Buffer(nil, maxEventBytes)
		var data []byte
		for lines.Scan() && len(data) <= maxEventBytes {
			if more, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
				data = append(append(data, bytes.TrimPrefix(more, []byte(" "))...), '\n')
			} else if len(lines.Bytes()) == 0 && data != nil {
				if !yield(data[:len(data)-1]) {
					return
				}
				data = nil
			}
		}
	}
}
