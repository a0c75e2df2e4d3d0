package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

const sampleKey = "5a5a\n"

func sampleManifest() Manifest {
	return Manifest{
		TakenAt: time.Date(2026, 3, 1, 12, 0, 0, 5000, time.UTC), SchemaVersion: 10, JobSchemaVersion: 8, PostgresVersion: 15,
		SecretsKeyFingerprint: "ab12", Tables: []Table{{"empty", []string{"id"}}, {"notes", []string{"id", "body"}}},
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func written(t testing.TB, key, notes string) []byte {
	var file bytes.Buffer
	must(t, Write(&file, sampleManifest(), key, func(table Table, rows io.Writer) (err error) {
		if table.Name == "notes" {
			_, err = io.WriteString(rows, notes)
		}
		return err
	}))
	return file.Bytes()
}

func check(file []byte) error {
	r, err := NewReader(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return r.Check()
}

type member struct{ name, content string }

func unpacked(t *testing.T, file []byte) (members []member) {
	uncompressed, err := gzip.NewReader(bytes.NewReader(file))
	must(t, err)
	for archive := tar.NewReader(uncompressed); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return members
		}
		must(t, err)
		content, err := io.ReadAll(archive)
		must(t, err)
		members = append(members, member{header.Name, string(content)})
	}
}

func packed(t *testing.T, members ...member) []byte {
	var file bytes.Buffer
	compressed := gzip.NewWriter(&file)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		must(t, archive.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))}))
		_, err := io.WriteString(archive, m.content)
		must(t, err)
	}
	must(t, errors.Join(archive.Close(), compressed.Close()))
	return file.Bytes()
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for key, notes := range map[string]string{sampleKey: strings.Repeat("1\tabcde\n", partSize/8), "": strings.Repeat("1\tabcd\n", partSize/6)} {
		r, err := NewReader(bytes.NewReader(written(t, key, notes)))
		must(t, err)
		got := map[string]string{}
		must(t, r.ReadTables(func(table Table, rows io.Reader) error {
			content, err := io.ReadAll(rows)
			got[table.Name] = string(content)
			return err
		}))
		if !reflect.DeepEqual(r.Manifest, sampleManifest()) || r.SecretsKey != key || len(got) != 2 || got["empty"] != "" || got["notes"] != notes {
			t.Errorf("got %+v, the key %q, and %d of %d bytes", r.Manifest, r.SecretsKey, len(got["notes"]), len(notes))
		}
	}
}

// Backups outlive releases, so a change here needs a new format version.
func TestVersion1IsLaidOutAsDocumented(t *testing.T) {
	members := unpacked(t, written(t, sampleKey, "1\tx\n"))
	members[0].content = strings.Join(strings.Fields(members[0].content), "")
	_, members[4].content, _ = strings.Cut(members[4].content, "tables/empty/00000001\n")
	want := []member{
		{"manifest.json", `{"format":"approvald-backup","format_version":1,"taken_at":"2026-03-01T12:00:00.000005Z","schema_version":10,` +
			`"job_schema_version":8,"postgres_version":15,"secrets_key_fingerprint":"ab12",` +
			`"tables":[{"name":"empty","columns":["id"]},{"name":"notes","columns":["id","body"]}]}`},
		{"secrets.key", sampleKey},
		{"tables/empty/00000001", ""},
		{"tables/notes/00000001", "1\tx\n"},
		{"SHA256SUMS", "d3cdb1a1b229fa2b85d212cadb763cb43ad80d94197eac4fcbad1aa014729c89  tables/notes/00000001\n"},
	}
	if !slices.Equal(members, want) {
		t.Errorf("got %q", members)
	}
}

func TestAFileCutAnywhereIsRefused(t *testing.T) {
	file := written(t, sampleKey, "1\tx\n")
	for size := 2; size < len(file); size++ {
		if err := check(file[:size]); !errors.Is(err, ErrTruncated) {
			t.Fatalf("with %d of %d bytes: got %v", size, len(file), err)
		}
	}
}

func TestAChangedByteIsRefusedOrChangesNothing(t *testing.T) {
	file := written(t, sampleKey, "1\tx\n")
	for at := range file {
		changed := bytes.Clone(file)
		changed[at] ^= 0x10
		if check(changed) == nil && !slices.Equal(unpacked(t, changed), unpacked(t, file)) {
			t.Fatalf("a change to byte %d passed", at)
		}
	}
}

func TestEachFaultIsNamed(t *testing.T) {
	file := written(t, sampleKey, "1\tx\n")
	good := unpacked(t, file)
	must(t, check(packed(t, good...)))
	edited := func(at int, old, replacement string) []byte {
		members := slices.Clone(good)
		members[at].content = strings.Replace(members[at].content, old, replacement, 1)
		return packed(t, members...)
	}
	without := func(at int) []byte { return packed(t, slices.Delete(slices.Clone(good), at, at+1)...) }
	var note bytes.Buffer
	compressed := gzip.NewWriter(&note)
	_, err := io.WriteString(compressed, "a note")
	must(t, errors.Join(err, compressed.Close()))
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":              {nil, ErrForeign},
		"pg_dump's":          {[]byte("PGDMP\x01\x0e"), ErrForeign},
		"a short gzip":       {note.Bytes(), ErrForeign},
		"another archive":    {packed(t, member{"notes.txt", "x"}), ErrForeign},
		"another manifest":   {packed(t, member{manifestMember, `[{"Layers": []}]`}), ErrForeign},
		"a newer format":     {packed(t, member{manifestMember, `{"format": "approvald-backup", "format_version": 2, "tables": 7}`}), ErrTooNew},
		"a changed manifest": {edited(0, "2026", "2027"), ErrDamaged},
		"a changed key":      {edited(1, "5a", "5b"), ErrDamaged},
		"a changed row":      {edited(3, "x", "y"), ErrDamaged},
		"no key":             {without(1), ErrDamaged},
		"a table missing":    {without(2), ErrDamaged},
		"no checksums":       {without(4), ErrTruncated},
		"a member added":     {packed(t, append(slices.Clone(good), member{"more", ""})...), ErrDamaged},
		"bytes added":        {append(bytes.Clone(file), "and then some more"...), ErrDamaged},
	} {
		if err := check(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
