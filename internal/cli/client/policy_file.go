package client

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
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

func remarksOf(texts []string) []policy.Remark {
	remarks := make([]policy.Remark, len(texts))
	for i, text := range texts {
		remarks[i] = policy.ParseRemark(text)
		remarks[i].Line = max(remarks[i].Line, 1) // Editors need one.
	}
	return remarks
}

// faultsIn finds a document's faults in the parser's error or the service's, and none in any other.
func faultsIn(err error) []policy.Remark {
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

// printFaults prints any faults as compilers do, for editors and CI to find, and returns the error to end with.
func (f policyFile) printFaults(cmd *cobra.Command, err error) error {
	faults := faultsIn(err)
	if len(faults) == 0 {
		return err
	}
	for _, fault := range faults {
		note(cmd, "%s:%d: %s", f.name, fault.Line, fault.Cause)
	}
	return fmt.Errorf("%s is not a valid policy", f.name)
}

func (f policyFile) printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range remarksOf(warnings) {
		note(cmd, "%s:%d: warning: %s", f.name, warning.Line, warning.Cause)
	}
}
