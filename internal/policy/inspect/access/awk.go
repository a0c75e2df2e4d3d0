package access

import "strings"

func awk(args []argument) Effect {
	return syntax{values: "-F -v", ordering: optionsFirst}.effect(args, func(c call) Effect {
		if len(c.operands) == 0 || c.operands[0].glob || !awkOnlyPrints(c.operands[0].text) {
			return unknown()
		}
		return reads(c.operands[1:]...)
	})
}

// awkOnlyPrints searches the whole program, strings and comments too, because the awks disagree on
// where a regular expression starts and ends.
func awkOnlyPrints(program string) bool {
	const reachOutside = "system getline ARGV ENVIRON PROCINFO SYMTAB FUNCTAB extension gettext textdomain @"
	for word := range strings.FieldsSeq(reachOutside) {
		if strings.Contains(program, word) {
			return false
		}
	}
	// Without getline, only print and printf can be redirected, so a ">" before them is a comparison.
	_, afterPrint, _ := strings.Cut(program, "print")
	return !strings.ContainsAny(afterPrint, ">|") && !strings.Contains(program, "\\\n")
}
