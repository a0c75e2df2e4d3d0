package redact_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/problem"
	"github.com/approvald/approvald/internal/rawjson"
	"github.com/approvald/approvald/internal/redact"
)

func maskedBy(args, pointer string) rawjson.Value {
	var secrets redact.Secrets
	secrets.Add(rawjson.Value(args), []string{pointer})
	return secrets.Args(rawjson.Value(args), []string{pointer})
}

func TestALongListOfMasksReadsAsOne(t *testing.T) {
	args := `{"n":1,"pins":[` + strings.Repeat("7,", 40_000) + `7]}`
	shown := maskedBy(args, "/pins/*")
	var faults problem.Faults
	edit := redact.Restore(rawjson.Value(`{"n":2,"pins":"[redacted]"}`), shown, rawjson.Value(args), "", &faults)
	if string(shown) != `{"n":1,"pins":"[redacted]"}` || faults.Err() != nil || string(edit.Intact) != strings.Replace(args, "1", "2", 1) {
		t.Errorf("shown as %.60s, and restored to %.60s: %v", shown, edit.Intact, faults.Err())
	}
}

func TestRestoringALongListKeepsLittleForEachElement(t *testing.T) {
	const elements = 100_000
	args := `{"k":"hunter2","list":[` + strings.Repeat("0,", elements) + `0]}`
	shown := maskedBy(args, "/k")
	edited := rawjson.Value(strings.Replace(string(shown), "0]", "1]", 1))
	var faults problem.Faults
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	edit := redact.Restore(edited, shown, rawjson.Value(args), "", &faults)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / elements; each > 200 || string(edit.Intact) != strings.Replace(args, "0]", "1]", 1) {
		t.Errorf("it took %d bytes for each element, and gave %.60s", each, edit.Intact)
	}
}
