//go:build e2e

package conformance

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

var update = flag.Bool("update", false, "rewrite the table of results in docs/reference/frameworks.md")

const (
	tableStart = "<!-- The conformance suite writes this table. -->\n"
	tableEnd   = "<!-- End of the table. -->\n"
)

type column struct {
	title     string
	scenarios []string
}

func columns() []column {
	return []column{
		{"Approve, reject", []string{"approve", "reject"}},
		{"Edit", []string{"edit", "bad-edit"}},
		{"Respond", []string{"respond"}},
		{"Expiry", []string{"expiry"}},
		{"Mixed batch", []string{"mixed-batch"}},
		{"Tool raises", []string{"tool-raises"}},
		{"Model fails", []string{"model-fails"}},
		{"Reused id", []string{"reused-id", "shared-id"}},
		{"Malformed", []string{"malformed", "free-text"}},
		{"Worker", []string{"worker"}},
		{"Subagent", []string{"subagent"}},
		{"Webhook", []string{"webhook", "webhook-model-fails"}},
	}
}

// A table numbers each reason once, however many cells give it.
type table struct{ reasons []string }

func (tb *table) cell(word, reason string) string {
	if !slices.Contains(tb.reasons, reason) {
		tb.reasons = append(tb.reasons, reason)
	}
	return fmt.Sprintf("%s (%d)", word, slices.Index(tb.reasons, reason)+1)
}

func (tb *table) result(adapter adapter, column column) string {
	var cells []string
	for _, id := range column.scenarios {
		if exception, found := adapter.exceptions[id]; found && exception.errorText != "" {
			cells = append(cells, tb.cell("raises", exception.reason))
		} else if found {
			cells = append(cells, tb.cell("–", exception.reason))
		} else if id == "subagent" && adapter.noSubagentName != "" {
			cells = append(cells, tb.cell("✓", adapter.noSubagentName))
		}
	}
	return cmp.Or(strings.Join(slices.Compact(cells), ", "), "✓")
}

func renderTable() string {
	titles := []string{"Adapter", "Language"}
	for _, column := range columns() {
		titles = append(titles, column.title)
	}
	titles = append(titles, "Outcomes")
	text := "| " + strings.Join(titles, " | ") + " |\n" + strings.Repeat("|---", len(titles)) + "|\n"

	var tb table
	all := adapters()
	slices.SortStableFunc(all, func(a, b adapter) int {
		return cmp.Or(cmp.Compare(a.runtime.language, b.runtime.language), cmp.Compare(strings.ToLower(a.framework), strings.ToLower(b.framework)))
	})
	for _, adapter := range all {
		row := []string{adapter.framework, adapter.runtime.language}
		for _, column := range columns() {
			row = append(row, tb.result(adapter, column))
		}
		outcomes := "✓"
		if adapter.noOutcomes != "" {
			outcomes = tb.cell("–", adapter.noOutcomes)
		}
		text += "| " + strings.Join(append(row, outcomes), " | ") + " |\n"
	}
	text += "\n"
	for index, reason := range tb.reasons {
		text += fmt.Sprintf("%d. %s\n", index+1, reason)
	}
	return "\n" + text + "\n"
}

func TestTheDocsShowTheResults(t *testing.T) {
	path := harness.Path(t, "docs/reference/frameworks.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), tableStart)
	shown, after, found := strings.Cut(rest, tableEnd)
	switch want := renderTable(); {
	case !found:
		t.Fatalf("%s has lost the marks around its table", path)
	case *update:
		if err := os.WriteFile(path, []byte(before+tableStart+want+tableEnd+after), 0o600); err != nil {
			t.Fatal(err)
		}
	case shown != want:
		t.Error("the table is out of date: go test -tags e2e ./test/conformance -run TheDocs -update")
	}
}

func TestEveryScenarioAndExceptionIsInTheTable(t *testing.T) {
	var shown []string
	for _, column := range columns() {
		shown = append(shown, column.scenarios...)
	}
	for _, scenario := range scenarios() {
		if !slices.Contains(shown, scenario.id) {
			t.Errorf("no column shows %s", scenario.id)
		}
	}
	for _, adapter := range adapters() {
		for id := range adapter.exceptions {
			if !slices.Contains(shown, id) {
				t.Errorf("%s has an exception for %q, which is no scenario", adapter.id, id)
			}
		}
	}
}

func TestEveryExampleIsRun(t *testing.T) {
	var run []string
	for _, adapter := range adapters() {
		for _, example := range adapter.examples {
			run = append(run, harness.Path(t, example))
		}
	}
	for _, pattern := range []string{"sdk/python/examples/*.py", "sdk/typescript/examples/*.js"} {
		files, err := filepath.Glob(harness.Path(t, pattern))
		if err != nil || len(files) == 0 {
			t.Errorf("found nothing at %s: %v", pattern, err)
		}
		for _, file := range files {
			if !slices.Contains(run, file) {
				t.Errorf("no adapter lists %s", file)
			}
		}
	}
}
