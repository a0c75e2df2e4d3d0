package backup

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"io"
	"time"
)

// CopyOut writes a table's rows in the text format of PostgreSQL's COPY.
type CopyOut func(table Table, rows io.Writer) error

// Write writes a whole backup. An empty secretsKey is left out.
func Write(file io.Writer, manifest Manifest, secretsKey string, copyOut CopyOut) error {
	buffered := bufio.NewWriterSize(file, 1<<16)
	compressed, err := gzip.NewWriterLevel(buffered, gzip.BestSpeed)
	if err != nil {
		return err
	}
	w := &writer{archive: tar.NewWriter(compressed), modified: manifest.TakenAt}
	if err := w.addHead(manifest, secretsKey); err != nil {
		return err
	}
	parts := &partWriter{to: w, part: make([]byte, 0, partSize)}
	for _, table := range manifest.Tables {
		parts.table, parts.written = table.Name, 0
		if err := copyOut(table, parts); err != nil {
			return err
		}
		if err := parts.flush(); err != nil {
			return err
		}
	}
	if err := w.add(checksumsMember, bytes.Clone(w.checksums)); err != nil {
		return err
	}
	for _, finish := range []func() error{w.archive.Close, compressed.Close, buffered.Flush} {
		if err := finish(); err != nil {
			return err
		}
	}
	return nil
}

type writer struct {
	archive   *tar.Writer
	modified  time.Time
	checksums []byte
}

func (w *writer) addHead(manifest Manifest, secretsKey string) error {
	encoded, err := json.MarshalIndent(struct {
		format
		Manifest
	}{format{formatName, formatVersion}, manifest}, "", "  ")
	if err != nil {
		return err
	}
	if err := w.add(manifestMember, append(encoded, '\n')); err != nil || secretsKey == "" {
		return err
	}
	return w.add(secretsKeyMember, []byte(secretsKey))
}

func (w *writer) add(member string, content []byte) error {
	header := &tar.Header{Name: member, Mode: 0o600, Size: int64(len(content)), ModTime: w.modified.Truncate(time.Second)}
	if err := w.archive.WriteHeader(header); err != nil {
		return err
	}
	sum := sha256.Sum256(content)
	w.checksums = append(w.checksums, checksumLine(member, sum[:])...)
	_, err := w.archive.Write(content)
	return err
}

// partWriter cuts one table after another into parts.
type partWriter struct {
	to      *writer
	table   string
	written int
	part    []byte
}

func (p *partWriter) Write(rows []byte) (int, error) {
	for rest := rows; len(rest) > 0; {
		if len(p.part) == partSize {
			if err := p.flush(); err != nil {
				return len(rows) - len(rest), err
			}
		}
		fits := min(len(rest), partSize-len(p.part))
		p.part, rest = append(p.part, rest[:fits]...), rest[fits:]
	}
	return len(rows), nil
}

func (p *partWriter) flush() error {
	p.written++
	err := p.to.add(partName(p.table, p.written), p.part)
	p.part = p.part[:0]
	return err
}
