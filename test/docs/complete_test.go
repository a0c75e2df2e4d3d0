package docs

import (
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
)

func TestTheDiagramHasEveryStatus(t *testing.T) {
	const page = "docs/concepts/approvals.md"
	for _, status := range approval.Statuses() {
		if !strings.Contains(readFile(t, page), "--> "+string(status)+":") {
			t.Errorf("no arrow in %s leads to %s", page, status)
		}
	}
}

func TestEveryErrorCodeIsExplained(t *testing.T) {
	const page = "docs/reference/errors.md"
	rows := regexp.MustCompile("(?m)^ +\\| [45]\\d\\d \\| `.*").FindAllString(readFile(t, "api/openapi.yaml"), -1)
	codes := regexp.MustCompile("`\\w+`").FindAllString(strings.Join(rows, ""), -1)
	if len(codes) == 0 {
		t.Fatal("found no table of codes in api/openapi.yaml")
	}
	for _, code := range codes {
		if !strings.Contains(readFile(t, page), code) {
			t.Errorf("%s does not explain %s", page, code)
		}
	}
}
