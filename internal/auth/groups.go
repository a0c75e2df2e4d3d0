package auth

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// MaxGroups is how many groups one principal may be in.
const MaxGroups = 64

// FoldGroups merges lists of groups into the form that is stored and compared: folded, sorted,
// unique and never nil.
func FoldGroups(lists ...[]string) []string {
	groups := []string{}
	for _, group := range slices.Concat(lists...) {
		groups = append(groups, ids.Fold(group))
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// checkGroups also checks each folded name, which can be empty or longer than what was written.
func checkGroups(faults *problem.Faults, groups []string) {
	for i, group := range groups {
		if err := cmp.Or(ids.CheckName(group), ids.CheckName(ids.Fold(group))); err != nil {
			faults.Add(fmt.Sprintf("/groups/%d", i), "a group's name %v", err)
		}
	}
	if count := len(FoldGroups(groups)); count > MaxGroups {
		faults.Add("/groups", "this would put the principal in %d groups, and the limit is %d", count, MaxGroups)
	}
}
