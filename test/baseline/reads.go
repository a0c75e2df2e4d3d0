//go:build e2e

package baseline

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A read is a GET with its reply. Only a success has its body kept.
type read struct {
	As     string          `json:"as"`
	Path   string          `json:"path"`
	Status int             `json:"status"`
	Body   json.RawMessage `json:"body,omitempty"`
}

func recordReads(t testing.TB, replica *harness.Replica, keys map[string]string, reads []read) string {
	t.Helper()
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, r := range reads {
		if reply := replica.As(keys[r.As]).Get(r.Path).Expect(t, r.Status); r.Status == http.StatusOK {
			r.Body = reply.Body
		}
		must(t, encoder.Encode(r))
	}
	return lines.String()
}

func (b Baseline) checkReads(t testing.TB, replica *harness.Replica) {
	t.Helper()
	keys := b.held(t).Keys
	lines := harness.Lines(b.read(t, readsFile))
	if len(lines) == 0 {
		t.Errorf("%s is empty", b.path(readsFile))
	}
	for _, line := range lines {
		var recorded read
		must(t, json.Unmarshal([]byte(line), &recorded))
		reply := replica.As(keys[recorded.As]).Get(recorded.Path)
		if reply.Status != recorded.Status {
			t.Errorf("as %s, %s; the release answered %d", recorded.As, reply, recorded.Status)
		} else if recorded.Body != nil {
			for _, loss := range losses("", recorded.Body, bytes.TrimSpace(reply.Body)) {
				t.Errorf("as %s, GET %s: %s", recorded.As, recorded.Path, loss)
			}
		}
	}
}

// losses lists what was in a reply and is now gone or different. A later release may add fields.
func losses(pointer string, was, now json.RawMessage) (found []string) {
	var wasObject, nowObject map[string]json.RawMessage
	var wasList, nowList []json.RawMessage
	switch field := pointer[strings.LastIndex(pointer, "/")+1:]; {
	case bytes.Equal(was, now), followsTheClock(field) && now != nil:
		return nil
	case now == nil:
		return []string{fmt.Sprintf("%s is gone; it was %s", pointer, was)}
	case isVerbatim(field):
	case json.Unmarshal(was, &wasObject) == nil && json.Unmarshal(now, &nowObject) == nil && wasObject != nil && nowObject != nil:
		for _, name := range slices.Sorted(maps.Keys(wasObject)) {
			found = append(found, losses(pointer+"/"+name, wasObject[name], nowObject[name])...)
		}
		return found
	case json.Unmarshal(was, &wasList) == nil && json.Unmarshal(now, &nowList) == nil && len(wasList) == len(nowList) && len(wasList) > 0:
		for i := range wasList {
			found = append(found, losses(fmt.Sprintf("%s/%d", pointer, i), wasList[i], nowList[i])...)
		}
		return found
	}
	return []string{fmt.Sprintf("%s is %s; it was %s", pointer, now, was)}
}

func followsTheClock(field string) bool { return field == "oldest_seconds" || field == "by_age" }

// isVerbatim names what callers wrote, which may not gain a field or change its order.
func isVerbatim(field string) bool {
	return slices.Contains([]string{"args", "original_args", "edited_args", "result", "edited_result", "metadata", "labels"}, field)
}
