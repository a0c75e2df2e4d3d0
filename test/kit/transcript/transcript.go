// Package transcript keeps what a server or a child process prints, for a test to read meanwhile.
package transcript

import (
	"strings"
	"sync"
)

// A Buffer is an io.Writer that many goroutines may write and read at once. The zero value is ready.
type Buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

// String returns all that has been written so far.
func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// Contains reports whether the part has been written yet.
func (b *Buffer) Contains(part string) bool { return strings.Contains(b.String(), part) }
