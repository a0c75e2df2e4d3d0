package shorten

import "testing"

func TestCutsFallBetweenCharacters(t *testing.T) {
	for _, c := range []struct {
		text              string
		size              int
		short, head, tail string
	}{
		{"", 0, "", "", ""},
		{"abc", 3, "abc", "abc", "abc"},
		{"abcd", 3, "abc…", "abc", "bcd"},
		{"注文票", 4, "注…", "注", "票"},
		{"注文票", 2, "…", "", ""},
		{"\xed\xa0\x80ab", 4, "\xed\xa0\x80a…", "\xed\xa0\x80a", "ab"},
	} {
		short, head, tail := Text(c.text, c.size), Head(c.text, c.size), Tail(c.text, c.size)
		if short != c.short || head != c.head || tail != c.tail {
			t.Errorf("%q to %d bytes: %q, %q, %q", c.text, c.size, short, head, tail)
		}
	}
}
