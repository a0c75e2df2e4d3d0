package export

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func asCSV(file string) string {
	var out strings.Builder
	must(0, Convert(&out, strings.NewReader(file), CSV, func(int64) {}))
	return out.String()
}

func rowsOf(log *testLog) (rows []map[string]string) {
	records := must(csv.NewReader(strings.NewReader(strings.TrimPrefix(asCSV(log.export()), charset.Mark))).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func logSaying(text string) *testLog {
	log := newLog()
	log.add("approval.created", text, `{}`, string(must(rawjson.Marshal(map[string]string{"note": text}))))
	return log
}

func TestCSVHasARowForEachEventAndTheCheckpoint(t *testing.T) {
	log := sampleLog()
	if file := asCSV(log.export()); !strings.HasPrefix(file, charset.Mark+"seq,") || strings.Count(file, "\r\n") != 9 {
		t.Errorf("got %q, want a byte-order mark and nine lines that end in CRLF", file)
	}
	rows := rowsOf(log)
	if got, want := rows[1]["content"], `{"args": {"amount": 4200, "note": "é \"注\" <U+D800>"}}`; got != want {
		t.Errorf("got content %s, want %s", got, want)
	}
	if last := rows[7]; last["type"] != "audit.checkpoint" || last["seq"] != "7" || last["hash"] != rows[6]["hash"] {
		t.Errorf("the last row is %v", last)
	}
	if _, err := verify(log.export(), earlierFrom(rows[7]["details"])); err != nil {
		t.Errorf("the checkpoint's cell as an earlier checkpoint: %v", err)
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+a": "'+a", "-a": "'-a", "@SUM(A1)": "'@SUM(A1)", "  =a": "'  =a", "\u3000＝a": "'\u3000＝a",
		"＋a": "'＋a", "－a": "'－a", "＠a": "'＠a", "﹦a": "'﹦a", `"=a`: `'"=a`,
		"\t=a": "<U+0009>=a", "\r=a": "<U+000D>=a", "a\n=b": "a<U+000A>=b", "\u200b=a": "<U+200B>=a", "a\u202eb": "a<U+202E>b",
		"a;=b": "a;'=b", `a; "@b`: `a;' "@b`, "a;12345678901234567890;": "a;'12345678901234567890;",
		"12345678901234567890": "'12345678901234567890", "007": "'007", "12e34": "'12e34", "1/2": "'1/2", "$5": "'$5",
		"dec1": "'dec1", "TRUE": "'TRUE",
		"dana": "dana", "a=b; c": "a=b; c", "ann@example.com": "ann@example.com", "12ab34": "12ab34", "may": "may", "": "",
	} {
		if got := rowsOf(logSaying(text))[0]["subject"]; got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestNoSeparatorLaysBareAFormula(t *testing.T) {
	formula := regexp.MustCompile(`(^|[;\t\r\n])[" \x{A0}\x{3000}]*[-=+@＝＋－＠]`)
	rapid.Check(t, func(t *rapid.T) {
		log := logSaying(rapid.StringOf(rapid.RuneFrom([]rune("=+-@＝＋;,\t\r\n \u00a0\u3000\"'a1"))).Draw(t, "text"))
		pieces := []string{asCSV(log.export())}
		for _, cell := range rowsOf(log)[0] {
			pieces = append(pieces, cell)
		}
		for _, piece := range pieces {
			if formula.MatchString(piece) {
				t.Fatalf("%q has a formula", piece)
			}
		}
	})
}

func TestACellFitsExcel(t *testing.T) {
	cell := rowsOf(logSaying(strings.Repeat("🧾;=", 20_000)))[0]["content"]
	if units := len(utf16.Encode([]rune(cell))); units > 32_767 || !strings.HasSuffix(cell, cutMark) {
		t.Errorf("got %d units that end in %q", units, cell[len(cell)-60:])
	}
}
