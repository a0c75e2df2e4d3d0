package ids_test

import (
	"regexp"
	"testing"

	"github.com/approvald/approvald/internal/platform/ids"
)

func FuzzIDsAndNames(f *testing.F) {
	for _, seed := range []string{"apr_01jabcdefghjkmnpqrstvwxyz0", "apr_81JABCDEFGHJKMNPQRSTVWXYZ0", " Zoë ", "STRASSE ß İ ǅ", "\xed\xa0\x80"} {
		f.Add(seed)
	}
	id, name := regexp.MustCompile(`^apr_[0-7][0-9a-hjkmnp-tv-zA-HJKMNP-TV-Z]{25}$`), regexp.MustCompile(`^\PC+$`)
	f.Fuzz(func(t *testing.T, text string) {
		if ids.Approval.Matches(text) != id.MatchString(text) {
			t.Fatalf("Matches says %v", ids.Approval.Matches(text))
		}
		if ids.CheckName(text) != nil {
			if len(text) <= ids.MaxNameBytes && name.MatchString(text) && text == string([]rune(text)) {
				t.Fatal(ids.CheckName(text))
			}
			return
		}
		if folded := ids.Fold(text); ids.Fold(folded) != folded {
			t.Fatalf("%+q folds again, to %+q", folded, ids.Fold(folded))
		}
	})
}
