package paging_test

import (
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
)

func FuzzCursorsRoundTripAndHoldOnlyOurIDs(f *testing.F) {
	f.Add((&paging.Cursor{CreatedAt: time.Unix(1_800_000_000, 1000), ID: "apr_01jabcdefghjkmnpqrstvwxyz0"}).String(), "apr_01jabcdefghjkmnpqrstvwxyz0")
	f.Add("LTEgYXByXw", "key_\x00")
	f.Fuzz(func(t *testing.T, text, id string) {
		made, err := paging.ParseCursor((&paging.Cursor{CreatedAt: time.Unix(1, 0), ID: id}).String(), ids.Approval)
		if (err == nil) != ids.Approval.Matches(id) {
			t.Fatalf("the id gave %v", err)
		}
		given, err := paging.ParseCursor(text, ids.Approval)
		if err != nil && !problem.Is(err, problem.InvalidParameter) {
			t.Fatal(err)
		}
		for _, cursor := range []*paging.Cursor{made, given} {
			if cursor == nil {
				continue
			}
			again, err := paging.ParseCursor(cursor.String(), ids.Approval)
			if err != nil || *again != *cursor || cursor.CreatedAt.Year() > 9999 {
				t.Fatalf("%v became %v, %v", cursor, again, err)
			}
			if len(cursor.ID) != len(ids.Approval.New()) || !utf8.ValidString(cursor.ID) || strings.ContainsFunc(cursor.ID, unicode.IsControl) {
				t.Fatalf("%q would reach the database", cursor.ID)
			}
		}
	})
}
