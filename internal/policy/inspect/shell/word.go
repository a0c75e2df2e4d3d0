package shell

import (
	"strings"

	"golang.org/x/text/cases"
)

func literal(text string) Word { return Word{Text: text} }

// anyWords stands for arguments of which nothing is known, not even how many there are.
func anyWords() Word { return Word{Kind: Unknown, Splits: true, loose: true, variable: anyVariable} }

func (w Word) is(text string) bool { return w.Kind == Literal && w.Text == text }

// head is the text known to come first.
func (w Word) head() string {
	if w.Kind == Glob {
		if end := strings.IndexAny(w.Text, `\*?[`); end >= 0 {
			return w.Text[:end]
		}
	}
	return w.Text
}

// mayBe reports whether the word might give the program an argument equal to text.
func (w Word) mayBe(text string) bool {
	if w.Kind == Literal {
		return w.Text == text
	}
	if w.loose {
		return true
	}
	return w.mayStartWith(text) && strings.HasPrefix(text, w.head()) && strings.HasSuffix(text, w.tail)
}

// mayStartWith reports whether the word might give the program an argument that begins with text.
func (w Word) mayStartWith(text string) bool {
	if strings.HasPrefix(w.head(), text) {
		return true
	}
	if w.Kind == Literal {
		return false
	}
	return w.loose || strings.HasPrefix(text, w.head()) && (!w.path || !strings.HasPrefix(text, "-"))
}

// base returns the last element of the path that the word names, if that is known. Its case is folded,
// because macOS and Windows find rm under the name RM.
func (w Word) base() (string, bool) {
	text := w.Text
	if w.Kind != Literal {
		text = w.tail
		if w.Splits || !strings.Contains(text, "/") {
			return "", false
		}
	}
	text = text[strings.LastIndexAny(text, `/\`)+1:]
	return strings.TrimSuffix(cases.Fold().String(text), ".exe"), true
}
