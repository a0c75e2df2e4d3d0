package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/approvald/approvald/internal/platform/charset"
)

// maxLineBytes is far above the largest stored body, and stops a wrong file from filling memory.
const maxLineBytes = 64 << 20

var errNotUTF8 = errors.New("it is not UTF-8 text; decompress it, or save it as UTF-8")

// eachLine visits every line, without its LF or CRLF. The bytes are valid only during the call.
func eachLine(r io.Reader, visit func(number int64, line []byte) error) error {
	// Not a bufio.Scanner, which would search a long line again after each of the decoder's small reads.
	in := bufio.NewReaderSize(charset.NewReader(bufio.NewReaderSize(r, bufferSize)), bufferSize)
	var line []byte
	for number := int64(1); ; {
		part, err := in.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case len(line) > maxLineBytes:
			return fmt.Errorf("line %d is longer than %d MiB", number, maxLineBytes>>20)
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && !errors.Is(err, io.EOF):
			return err
		case len(line) == 0:
			return nil
		}
		line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
		if err := visit(number, line); err != nil {
			return err
		}
		line = line[:0]
		number++
	}
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func isCheckpointLine(line []byte) bool { return bytes.HasPrefix(line, []byte(checkpointPrefix)) }
