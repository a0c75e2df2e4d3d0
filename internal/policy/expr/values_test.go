package expr

import (
	"runtime"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestValuesAreTheSameOnceNoMoreAreRemembered(t *testing.T) {
	long := strings.Repeat("k", 600)
	row := `{"n":7,"l":[[],{},"a\",:",1.5,null],"\u00e9":{"` + long + `":"` + long + `"}}`
	args := `{"rows":[` + strings.Repeat(row+",", alwaysRemembered) + `{"n":1e999}]}`
	for when, want := range map[string]string{
		`args.rows.exists(r, r.n != 7)`: CauseOutOfRange,
		`args.rows.filter(r, has(r.l)).all(r, r.l == args.rows[0].l && r.l[2] == 'a",:' && r.l[3] == 1.5)`:      "true",
		`args.rows.filter(r, has(r.l)).all(r, r.map(k, k) == ["l", "n", "é"] && r["é"].all(k, r["é"][k] == k))`: "true",
		`args.rows.exists(r, size(r) == 2)`: "false",
	} {
		if got := outcome(mustCompile(t, when), args); got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
}

func TestReadingAllOfADocumentKeepsLittle(t *testing.T) {
	for _, element := range []string{strings.Repeat("[", 100) + strings.Repeat("]", 100), strings.Repeat(`{"":`, 100) + "0" + strings.Repeat("}", 100)} {
		raw := rawjson.Value("[" + strings.Repeat(element+",", 2000) + "0]")
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		value, m := convert(raw), NewMeter()
		m.beginExpression()
		failure := m.inspect(value)
		runtime.GC()
		runtime.ReadMemStats(&after)
		runtime.KeepAlive(value)
		if failure != nil || after.HeapAlloc > before.HeapAlloc+20*uint64(len(raw)) {
			t.Errorf("%.8s: %d bytes kept %d, with the failure %v", element, len(raw), after.HeapAlloc-before.HeapAlloc, failure)
		}
	}
}
