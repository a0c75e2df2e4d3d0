package mask_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func maskedBy(args, pointer string) rawjson.Value {
	var secrets mask.Secrets
	secrets.Add(rawjson.Value(args), []string{pointer})
	return secrets.Args(rawjson.Value(args), []string{pointer})
}

func TestRestoringALongListKeepsLittleForEachElement(t *testing.T) {
	const elements = 100_000
	args := `{"k":"hunter2","list":[` + strings.Repeat("0,", elements) + `0]}`
	shown := maskedBy(args, "/k")
	edited := rawjson.Value(strings.Replace(string(shown), "0]", "1]", 1))
	var faults problem.Faults
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	edit := mask.Restore(edited, shown, rawjson.Value(args), "", &faults)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / elements; each > 200 || string(edit.Intact) != strings.Replace(args, "0]", "1]", 1) {
		t.Errorf("it took %d bytes for each element, and gave %.60s", each, edit.Intact)
	}
}

func TestALongSecretIsFoundWithLittleMemory(t *testing.T) {
	var lines strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&lines, "line %d of the file. ", i)
	}
	file := lines.String()
	args := `{"file":"` + file + `","copy":"before ` + file + `after","most":"` + file[:1000] + `"}`
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	shown := maskedBy(args, "/file")
	runtime.ReadMemStats(&after)
	want := `{"file":"[redacted]","copy":"before [redacted]after","most":"` + file[:1000] + `"}`
	if each := (after.TotalAlloc - before.TotalAlloc) / uint64(len(args)); each > 6 || string(shown) != want {
		t.Errorf("it took %d bytes for each, and gave %.100s", each, shown)
	}
}

func TestARunThatTakesTooLongToSearchIsMaskedWhole(t *testing.T) {
	for secret, want := range map[int]string{200: `"b[redacted]b"`, 2000: `"[redacted]"`} {
		args := `{"k":"` + strings.Repeat("a", secret) + `","text":"b` + strings.Repeat("a", 100_000) + `b"}`
		if got := maskedBy(args, "/k").Get("text"); string(got) != want {
			t.Errorf("beside a secret of %d bytes, got %.40s", secret, got)
		}
	}
}
