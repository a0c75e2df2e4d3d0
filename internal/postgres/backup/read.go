package backup

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
)

// What can be wrong with a file.
var (
	ErrForeign   = errors.New("this is not a file that `approvald backup` wrote")
	ErrTooNew    = errors.New("this backup needs a newer release of approvald")
	ErrTruncated = errors.New("this backup is cut short, as by a copy that did not finish")
	ErrDamaged   = errors.New("this backup is damaged")
)

// maxHeadSize bounds the members that are read into memory.
const maxHeadSize = 1 << 20

// CopyIn takes a table's rows, as CopyOut wrote them.
type CopyIn func(table Table, rows io.Reader) error

// Reader reads one backup, once. Nothing that it gives is proved intact until ReadTables returns nil.
type Reader struct {
	Manifest Manifest
	// SecretsKey is empty if it was left out.
	SecretsKey string

	uncompressed io.Reader
	archive      *tar.Reader
	// member is the one being read, and content reads it into memberHash.
	member     string
	content    io.Reader
	memberHash hash.Hash
	// checksumsHash is of what SHA256SUMS must say, given the members so far.
	checksumsHash hash.Hash
}

// NewReader reads as far as the first table.
func NewReader(file io.Reader) (*Reader, error) {
	buffered := bufio.NewReaderSize(file, 1<<16)
	if magic, err := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return nil, foreignUnlessUnreadable(err)
	}
	uncompressed, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fault(err)
	}
	r := &Reader{uncompressed: uncompressed, archive: tar.NewReader(uncompressed), memberHash: sha256.New(), checksumsHash: sha256.New()}
	if err := r.readManifest(); err != nil {
		return nil, err
	}
	if r.member == secretsKeyMember {
		key, err := r.takeMember()
		if err != nil {
			return nil, err
		}
		r.SecretsKey = string(key)
	}
	return r, nil
}

func (r *Reader) readManifest() error {
	header, err := r.archive.Next()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// A whole gzip file that is too short to be a tar has not been cut.
		if _, end := io.Copy(io.Discard, r.uncompressed); end == nil {
			return ErrForeign
		}
	}
	if err != nil && !errors.Is(err, tar.ErrHeader) && !errors.Is(err, io.EOF) {
		return fault(err)
	}
	if err != nil || header.Name != manifestMember {
		return ErrForeign
	}
	r.begin(header)
	encoded, err := io.ReadAll(io.LimitReader(r.content, maxHeadSize))
	if err != nil {
		return fault(err)
	}
	var found format
	if json.Unmarshal(encoded, &found) != nil || found.Name != formatName || found.Version < 1 {
		return ErrForeign
	}
	if found.Version > formatVersion {
		return fmt.Errorf("%w: its format is version %d, and this release reads up to %d", ErrTooNew, found.Version, formatVersion)
	}
	if err := json.Unmarshal(encoded, &r.Manifest); err != nil {
		return fault(err)
	}
	return r.advance()
}

// ReadTables gives copyIn each table in turn, and then checks every checksum.
func (r *Reader) ReadTables(copyIn CopyIn) error {
	for _, table := range r.Manifest.Tables {
		if err := r.expect(partName(table.Name, 1)); err != nil {
			return err
		}
		rows := &partReader{from: r, table: table.Name, number: 1}
		if err := copyIn(table, rows); err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, rows); err != nil {
			return err
		}
	}
	return r.checkEnd()
}

// Check reads the rest of the backup only to see that it is whole.
func (r *Reader) Check() error {
	return r.ReadTables(func(Table, io.Reader) error { return nil })
}

func (r *Reader) checkEnd() error {
	if err := r.expect(checksumsMember); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, r.content); err != nil {
		return fault(err)
	}
	if !bytes.Equal(r.memberHash.Sum(nil), r.checksumsHash.Sum(nil)) {
		return fmt.Errorf("%w: its content does not match its checksums", ErrDamaged)
	}
	if _, err := r.archive.Next(); !errors.Is(err, io.EOF) {
		if err == nil {
			err = errors.New("something follows its checksums")
		}
		return fault(err)
	}
	// gzip checks its own sum only at its end.
	_, err := io.Copy(io.Discard, r.uncompressed)
	return fault(err)
}

func (r *Reader) expect(member string) error {
	if r.member != member {
		return fmt.Errorf("%w: it has %q where %q belongs", ErrDamaged, r.member, member)
	}
	return nil
}

func (r *Reader) takeMember() ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r.content, maxHeadSize))
	if err != nil {
		return nil, fault(err)
	}
	return content, r.advance()
}

// advance leaves a member that has been read. It is never the last, which holds the checksums.
func (r *Reader) advance() error {
	_, _ = io.WriteString(r.checksumsHash, checksumLine(r.member, r.memberHash.Sum(nil))) // A hash never fails.
	header, err := r.archive.Next()
	if err != nil {
		return fault(err)
	}
	r.begin(header)
	return nil
}

func (r *Reader) begin(header *tar.Header) {
	r.memberHash.Reset()
	r.member, r.content = header.Name, io.TeeReader(r.archive, r.memberHash)
}

// partReader joins a table's parts.
type partReader struct {
	from   *Reader
	table  string
	number int
}

func (p *partReader) Read(into []byte) (int, error) {
	for p.from.member == partName(p.table, p.number) {
		n, err := p.from.content.Read(into)
		if !errors.Is(err, io.EOF) {
			return n, fault(err)
		}
		p.number++
		if err := p.from.advance(); err != nil || n > 0 {
			return n, err
		}
	}
	return 0, io.EOF
}

// fault tells what is wrong with the file from a failure to read it.
func fault(err error) error {
	if _, unreadable := errors.AsType[*fs.PathError](err); err == nil || unreadable {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrTruncated
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

func foreignUnlessUnreadable(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return ErrForeign
	}
	return err
}
