package client

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/problem"
	approvald "github.com/approvald/approvald/sdk/go"
)

// policyFile is a document, and the name that remarks on it begin with.
type policyFile struct {
	name     string
	document []byte
}

func readPolicyFile(cmd *cobra.Command, path string) (policyFile, error) {
	name, document, err := readInput(cmd, path)
	return policyFile{name, document}, err
}

// remark is a fault or a warning.
type remark struct {
	Line  int    `json:"line"`
	Cause string `json:"cause"`
}

var linePrefix = regexp.MustCompile(`^line (\d+): `)

func remarksOf(texts []string) []remark {
	remarks := make([]remark, len(texts))
	for i, text := range texts {
		remarks[i] = remark{Line: 1, Cause: text}
		if found := linePrefix.FindStringSubmatch(text); found != nil {
			remarks[i].Line, _ = strconv.Atoi(found[1])
			remarks[i].Cause = text[len(found[0]):]
		}
	}
	return remarks
}

// faultsIn finds a document's faults in the parser's error or the service's, and none in any other.
func faultsIn(err error) []remark {
	var texts []string
	if local, ok := errors.AsType[*problem.Error](err); ok {
		for _, field := range local.Fields {
			texts = append(texts, field.Detail)
		}
	}
	if remote, ok := errors.AsType[*approvald.Error](err); ok && remote.Code == string(problem.InvalidBody) {
		for _, field := range remote.Fields {
			texts = append(texts, field.Detail)
		}
	}
	return remarksOf(texts)
}

// explain prints any faults as compilers do, for editors and CI to find, and returns the error to end with.
func (f policyFile) explain(cmd *cobra.Command, err error) error {
	faults := faultsIn(err)
	if len(faults) == 0 {
		return err
	}
	for _, fault := range faults {
		note(cmd, "%s:%d: %s", f.name, fault.Line, fault.Cause)
	}
	return fmt.Errorf("%s is not a valid policy", f.name)
}

func (f policyFile) warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range remarksOf(warnings) {
		note(cmd, "%s:%d: warning: %s", f.name, warning.Line, warning.Cause)
	}
}
