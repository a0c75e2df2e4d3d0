package admin

import (
	"bufio"
	"io"
	"sync"
	"time"
)

const (
	logDelay      = 20 * time.Millisecond
	logBatchBytes = 4096 // A pipe takes this much in one piece.
)

// logBatcher saves a busy replica a system call for each request. A kill loses the last few lines.
type logBatcher struct {
	mu  sync.Mutex
	out io.Writer
	buf *bufio.Writer
}

func newLogBatcher(out io.Writer) *logBatcher {
	return &logBatcher{out: out, buf: bufio.NewWriterSize(out, logBatchBytes)}
}

// Write takes one whole line, and never splits it.
func (l *logBatcher) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(line) > l.buf.Available() {
		l.flushLocked()
	}
	if l.buf.Buffered() == 0 {
		time.AfterFunc(logDelay, l.flush)
	}
	return l.buf.Write(line)
}

func (l *logBatcher) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.flushLocked()
}

func (l *logBatcher) flushLocked() {
	_ = l.buf.Flush()  // There is nowhere to report a log that cannot be written.
	l.buf.Reset(l.out) // Otherwise one failure, such as a full disk, would end the log for good.
}
