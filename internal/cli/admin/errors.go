package admin

import (
	"errors"
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/problem"
)

// asFlagError words a fault in a body's field as one in the flag of the same name.
func asFlagError(err error) error {
	if known, ok := errors.AsType[*problem.Error](err); ok && len(known.Fields) > 0 {
		fault := known.Fields[0]
		if strings.Count(fault.Pointer, "/") > 1 || fault.Pointer == "/groups" {
			return errors.New(fault.Detail) // It is about an argument, or about no one flag.
		}
		return fmt.Errorf("--%s %s", strings.ReplaceAll(strings.TrimPrefix(fault.Pointer, "/"), "_", "-"), fault.Detail)
	}
	return err
}

// escapeError disarms an error whose text may come from a file or a server.
func escapeError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(display.Line(err.Error()).String())
}
