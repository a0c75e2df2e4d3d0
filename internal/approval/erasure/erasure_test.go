package erasure

import (
	"slices"
	"testing"
)

func TestAReportNeverCallsErasedWhatStillHasItsContent(t *testing.T) {
	survey := Report{
		Counts: map[Result]int{Held: 1, AlreadyErased: 2, Erased: 1},
		Items: []Item{
			{ID: "held", Result: Held},
			{ID: "earlier", Result: AlreadyErased},
			{ID: "now", Result: AlreadyErased},
			{ID: "closed too late", Result: Erased},
		},
	}
	survey.Settle([]Item{{ID: "now", Result: Erased}}, 1)
	survey.NoteMissing([]string{"now", "missing", "missing"})

	want := []Item{
		{ID: "held", Result: Held},
		{ID: "earlier", Result: AlreadyErased},
		{ID: "closed too late", Result: Pending},
		{ID: "now", Result: Erased},
		{ID: "missing", Result: NotFound},
	}
	if !slices.Equal(survey.Items, want) {
		t.Errorf("got %v, want %v", survey.Items, want)
	}
	for _, result := range []Result{Held, Pending, Erased, NotFound} {
		if got := survey.Counts[result]; got != 1 {
			t.Errorf("%d are %s, want 1", got, result)
		}
	}
}
