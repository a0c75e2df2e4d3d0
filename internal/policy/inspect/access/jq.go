package access

import (
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

func jq(args []argument) Effect {
	return syntax{
		flags: "-a -c -C -e -j -M -n -r -R -s -S --ascii-output --compact-output --exit-status --join-output " +
			"--null-input --raw-input --raw-output --slurp --sort-keys --tab",
		values:    "--indent",
		pairs:     "--arg --argjson",
		ownParser: true,
		ordering:  anyOrder,
	}.effect(args, func(c call) Effect {
		if len(c.operands) == 0 {
			return known()
		}
		filter := c.operands[0]
		return knownIf(!filter.glob && jqOnlyFilters(filter.text)).and(reads(c.operands[1:]...))
	})
}

// jqOnlyFilters looks for the names that read the environment or load a file. It searches strings too,
// which can hold code. After a dot, a name is only a field.
func jqOnlyFilters(filter string) bool {
	const reachOutside = "env ENV import include modulemeta get_search_list get_prog_origin get_jq_origin"
	for {
		start := strings.IndexAny(filter, letters+"_")
		if start < 0 {
			return true
		}
		rest := strings.TrimLeft(filter[start:], letters+digits+"_")
		name := filter[start : len(filter)-len(rest)]
		if wordlist.Has(reachOutside, name) && !strings.HasSuffix(filter[:start], ".") {
			return false
		}
		filter = rest
	}
}
