package policy

import (
	"fmt"

	"github.com/approvald/approvald/internal/platform/duration"
)

// Describe words the limit, as in "3 times within 1h".
func (r Repeats) Describe() string {
	if r.MaxRejections == 1 {
		return "once within " + duration.Format(r.Within)
	}
	return fmt.Sprintf("%d times within %s", r.MaxRejections, duration.Format(r.Within))
}
