package export

import (
	"bytes"
	"crypto/ed25519"
	"encoding/csv"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func FuzzAnExportThatHoldsSaysNothingNew(f *testing.F) {
	genuine, trust := sampleLog().export(), trusting(testKey(1))
	f.Add(genuine)
	f.Add(strings.ReplaceAll(genuine, "\n", "\r\n"))
	want := splitLines(genuine)
	f.Fuzz(func(t *testing.T, file string) {
		report, err := verifySmall(file, trust)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\r\n\u202e") {
				t.Fatalf("%q is not safe to print", err)
			}
			return
		}
		var got []string
		must(0, eachLine(strings.NewReader(file), func(_ int64, line []byte) error {
			got = append(got, string(line))
			return nil
		}))
		same := func(got, want string) bool {
			value, err := rawjson.Parse([]byte(got))
			return err == nil && rawjson.Equal(value, rawjson.Value(want))
		}
		if got = slices.DeleteFunc(got, func(line string) bool { return isBlank([]byte(line)) }); report.Withheld == 0 && !slices.EqualFunc(got, want, same) {
			t.Fatal("a changed export holds")
		}
	})
}

func FuzzTheScannerTakesOnlyJSON(f *testing.F) {
	for _, line := range splitLines(sampleLog().export()) {
		f.Add([]byte(line))
	}
	f.Add([]byte(`{"a":[-0.1e+5,true,null,"\u00e9\n",{}]}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		value, err := rawjson.Parse(line)
		switch taken := isCompactObject(line); {
		case taken && !json.Valid(line):
			t.Fatal("it took what is not JSON")
		case !taken && err == nil && value.Kind() == rawjson.Object && bytes.Equal(value, line):
			t.Fatal("it refused a compact object")
		}
	})
}

func FuzzNoCellOfACSVIsAFormula(f *testing.F) {
	f.Add("=1+1", `{"a":"x;@b"}`)
	f.Add("\t-2\n\"", `{}`)
	f.Fuzz(func(t *testing.T, subject, details string) {
		value, err := rawjson.Parse([]byte(details))
		if err != nil || value.Kind() != rawjson.Object {
			return
		}
		l := newLog()
		l.add("key.created", strings.ToValidUTF8(subject, "?"), string(value), "")
		var out strings.Builder
		must(0, Convert(&out, strings.NewReader(l.export()), CSV, func(int64) {}))
		rows, err := csv.NewReader(strings.NewReader(out.String())).ReadAll()
		if err != nil || len(rows) != 3 {
			t.Fatalf("got %d rows, %v", len(rows), err)
		}
		for part := range strings.SplitSeq(strings.Join(rows[1], ";"), ";") {
			if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@\t\r\n") == 0 {
				t.Fatalf("a spreadsheet would run %q", part)
			}
		}
	})
}

func FuzzKeysAndCheckpointsFromFiles(f *testing.F) {
	key := testKey(1)
	genuine := sampleLog().checkpoint(key)
	for _, seed := range []any{genuine, genuine.JWS, key.Public, map[string]any{"keys": []any{key.Public}}} {
		f.Add(string(must(json.Marshal(seed))))
	}
	f.Fuzz(func(t *testing.T, file string) {
		keys, err := ReadKeys(strings.NewReader(file))
		if (err == nil) != (len(keys) > 0) {
			t.Fatalf("got %d keys and %v; with none, any key is trusted", len(keys), err)
		}
		for _, read := range keys {
			if public, _ := read.Key.(ed25519.PublicKey); len(public) != ed25519.PublicKeySize {
				t.Fatalf("it took the key %v", read.Key)
			}
		}
		all, err := ReadEarlier(strings.NewReader(file))
		for _, earlier := range all {
			holds := err == nil && checkSignature(earlier.Checkpoint, trusting(key).Keys) == nil
			if holds && !reflect.DeepEqual(earlier.CheckpointClaims, genuine.CheckpointClaims) {
				t.Fatalf("%+v passes as signed", earlier.CheckpointClaims)
			}
		}
	})
}
