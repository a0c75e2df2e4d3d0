package notify

import (
	"strings"
	"testing"
)

func TestANameIsCutAt80CharactersWhateverTheirSize(t *testing.T) {
	for name, want := range map[string]string{
		strings.Repeat("注", 80): strings.Repeat("注", 80),
		strings.Repeat("注", 81): strings.Repeat("注", 79) + "…",
		strings.Repeat("a", 81): strings.Repeat("a", 79) + "…",
	} {
		if got := Shorten(name); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongDetailIsCutBetweenCharacters(t *testing.T) {
	got := Failure{Cause: "refused", Detail: strings.Repeat("注", 200)}.ForAdmin()
	if want := "refused: " + strings.Repeat("注", 166); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
