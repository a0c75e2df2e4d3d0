package policy

import (
	"fmt"
	"regexp"
	"strconv"
)

// Remark is a fault or a warning about one line of a policy document. The API carries each as a
// string, "line 3: …", which is a documented format: String writes it, and ParseRemark reads it.
type Remark struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

// Remarkf makes a Remark.
func Remarkf(line int, format string, args ...any) Remark {
	return Remark{line, fmt.Sprintf(format, args...)}
}

func (r Remark) String() string { return fmt.Sprintf("line %d: %s", r.Line, r.Cause) }

var remarkFormat = regexp.MustCompile(`(?s)^line (\d+): (.*)`)

// ParseRemark gives Line 0 to a text that names none.
func ParseRemark(text string) Remark {
	found := remarkFormat.FindStringSubmatch(text)
	if found == nil {
		return Remark{Cause: text}
	}
	line, _ := strconv.Atoi(found[1]) // It is digits.
	return Remark{line, found[2]}
}
