package shorten

import "testing"

func TestTheEllipsisIsOneOfTheCharacters(t *testing.T) {
	for text, want := range map[string]string{"": "", "abc": "abc", "abcd": "ab…", "注文票": "注文票", "注文票です": "注文…"} {
		if got := Characters(text, 3); got != want {
			t.Errorf("%q to 3 characters: got %q, want %q", text, got, want)
		}
	}
}
