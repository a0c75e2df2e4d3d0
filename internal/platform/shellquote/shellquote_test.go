package shellquote

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAShellReadsAWordBackUnchanged(t *testing.T) {
	for _, text := range []string{
		"default", "", "two words", "it's", `"quoted"`, "$(echo ran)", "`echo ran`", "$HOME", "a;b|c&d>e", "*", "~", "#", `back\slash`,
		"--flag", "Zoë", "http://[::1]:8080", "no\u00a0break", "\u202eturned", "tab\there", "line\nbreak",
	} {
		word := Word(text)
		out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '<%s>' `+word).Output()
		if err != nil || string(out) != "<"+text+">" {
			t.Errorf("%s reads as %q, want <%s>: %v", word, out, text, err)
		}
		if strings.ContainsAny(word, "\u00a0\u202e\t") {
			t.Errorf("%q has a character that cannot be seen", word)
		}
	}
}

func TestAPlainWordIsNotQuoted(t *testing.T) {
	if got := Word("http://127.0.0.1:8080/a-b_c"); got != "http://127.0.0.1:8080/a-b_c" {
		t.Errorf("got %s", got)
	}
}
