//go:build e2e

package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// No step here waits for the server to have its roots, since a client cannot know when to.
func TestRootsNarrowTheFilesystemServerFromTheFirstCall(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		front         string
		startedOnWide bool
		ungated       []string
	}{
		"started on a wider folder":          {front: stdio, startedOnWide: true},
		"started on a wider folder, ungated": {front: streamable, startedOnWide: true, ungated: []string{"read_text_file"}},
		"started with no folder":             {front: stdio},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWideFolder(t)
			server := filesystemServer(t)
			if test.startedOnWide {
				server = filesystemServer(t, w.dir)
			}
			pids := filepath.Join(tempDir(t), "pids")
			server.Command = slices.Concat([]string{"sh", "-c", `echo $$ >>"$0" && exec "$@"`, pids}, server.Command)
			gate := newService(t).allowAllBut().gate(test.front, server, gateSettings{wait: longWait, ungated: test.ungated})
			c := connect(t, typeScript1(t), gate, profile{Name: "ann", Root: "file://" + w.project})
			c.call(read(w.outside)).expectToolError(t, "Access denied")
			c.call(read(w.inside)).expect(t, insideText)

			killNewest(t, pids)
			var first answer
			harness.Eventually(t, "the server to be started again", func() bool {
				first = c.call(read(w.outside))
				// The call may have gone to the child as it died.
				lost := first.notice().Code == "OUTCOME_UNKNOWN" || strings.Contains(fmt.Sprint(first.Error["message"]), "gave no answer")
				return !lost && first.notice().Code != "TOOL_UNAVAILABLE"
			})
			first.expectToolError(t, "Access denied")
			c.call(read(w.inside)).expect(t, insideText)
		})
	}
}

func killNewest(t *testing.T, pidFile string) {
	t.Helper()
	content, err := os.ReadFile(pidFile)
	must(t, err)
	pids := harness.Lines(string(content))
	pid, err := strconv.Atoi(pids[len(pids)-1])
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
}
