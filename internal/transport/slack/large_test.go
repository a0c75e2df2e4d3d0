package slack

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestASheetForTheLargestBodyIsGivenUpEarly(t *testing.T) {
	zeros := func(count int) rawjson.Value { return rawjson.Value(`{"a":[` + strings.Repeat("0,", count) + `0]}`) }
	hidden := rawjson.Text(strings.Repeat("a\x7f", 2<<20))
	for name, request := range map[string]approval.Request{
		"arguments":   {Actions: []approval.Action{{Name: "t", Args: zeros(2_000_000)}}},
		"256 actions": {Actions: slices.Repeat([]approval.Action{{Name: "t", Args: zeros(8000)}}, 256)},
		"context":     {Actions: []approval.Action{{Name: "t", Args: zeros(1)}}, Context: hidden},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		whole := sheetOf((&approval.Approval{Request: request, Status: approval.Pending}).ForOthers()).whole
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; whole || allocated > 16<<20 {
			t.Errorf("%s: it took %d bytes, and whole is %v", name, allocated, whole)
		}
	}
}
