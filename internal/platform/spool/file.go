package spool

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"io"
	"os"
	"sync/atomic"
)

// file is a pipe of any capacity, for one writer and one reader. It has no name, and is encrypted
// under a key that is only in memory, so it leaves nothing that an erasure would have to reach.
type file struct {
	disk             *os.File
	encrypt, decrypt cipher.Stream
	scratch          []byte

	written atomic.Int64
	read    int64
	// grown is signalled after each write, and closed after the last.
	grown chan struct{}
}

func newFile() (*file, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	disk, err := os.CreateTemp("", "approvald-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(disk.Name())               // Windows cannot remove an open file, so close tries again.
	start := make([]byte, block.BlockSize()) // The key is used once.
	return &file{
		disk: disk, encrypt: cipher.NewCTR(block, start), decrypt: cipher.NewCTR(block, start),
		scratch: make([]byte, bufferSize), grown: make(chan struct{}, 1),
	}, nil
}

func (f *file) Write(data []byte) (total int, err error) {
	for total < len(data) && err == nil {
		part := f.scratch[:min(len(f.scratch), len(data)-total)]
		f.encrypt.XORKeyStream(part, data[total:total+len(part)])
		var n int
		n, err = f.disk.Write(part)
		total += n
	}
	f.written.Add(int64(total))
	select {
	case f.grown <- struct{}{}:
	default:
	}
	return total, err
}

func (f *file) finish() { close(f.grown) }

// Read waits until there is something to read, or the writer has finished.
func (f *file) Read(into []byte) (int, error) {
	for f.read == f.written.Load() {
		if _, open := <-f.grown; !open && f.read == f.written.Load() {
			return 0, io.EOF
		}
	}
	n, err := f.disk.ReadAt(into[:min(int64(len(into)), f.written.Load()-f.read)], f.read)
	f.decrypt.XORKeyStream(into[:n], into[:n])
	f.read += int64(n)
	return n, err
}

func (f *file) close() {
	_ = f.disk.Close()
	_ = os.Remove(f.disk.Name())
}
