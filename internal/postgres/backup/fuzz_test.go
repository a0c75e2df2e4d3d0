package backup

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
)

type contents struct {
	manifest Manifest
	key      string
	rows     []string
}

func readAll(file []byte) (contents, error) {
	r, err := NewReader(bytes.NewReader(file))
	if err != nil {
		return contents{}, err
	}
	read := contents{manifest: r.Manifest, key: r.SecretsKey}
	err = r.ReadTables(func(_ Table, rows io.Reader) error {
		content, err := io.ReadAll(rows)
		read.rows = append(read.rows, string(content))
		return err
	})
	return read, err
}

// The tar is fuzzed uncompressed, since gzip's own sum would stop nearly every change.
func FuzzAChangedBackupIsRefusedOrSaysTheSame(f *testing.F) {
	file := written(f, sampleKey, "1\tabc\n")
	want, err := readAll(file)
	must(f, err)
	uncompressed, err := gzip.NewReader(bytes.NewReader(file))
	must(f, err)
	archive, err := io.ReadAll(uncompressed)
	must(f, err)
	f.Add(archive)
	f.Add(archive[:len(archive)/2])
	f.Add(file)

	f.Fuzz(func(t *testing.T, changed []byte) {
		var stored bytes.Buffer
		compressed, err := gzip.NewWriterLevel(&stored, gzip.NoCompression)
		must(t, err)
		_, err = compressed.Write(changed)
		must(t, errors.Join(err, compressed.Close()))
		for _, file := range [][]byte{stored.Bytes(), changed} {
			got, err := readAll(file)
			named := slices.ContainsFunc([]error{ErrForeign, ErrTooNew, ErrTruncated, ErrDamaged}, func(known error) bool { return errors.Is(err, known) })
			if !named && (err != nil || !reflect.DeepEqual(got, want)) {
				t.Fatalf("got %+v, %v", got, err)
			}
		}
	})
}
