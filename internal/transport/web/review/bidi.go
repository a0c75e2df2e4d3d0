package review

import (
	"strings"

	"golang.org/x/text/unicode/bidi"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// mayBeReordered reports text that mixes right-to-left letters with digits or Latin ones. A browser
// draws "pay א 100 900" with its numbers swapped, and no hidden character is needed for that.
func mayBeReordered(text display.Stream) bool {
	var rightToLeft, leftToRight bool
	for segment := range text {
		rightToLeft = rightToLeft || strings.ContainsFunc(segment.Text, isRightToLeft)
		leftToRight = leftToRight || strings.ContainsFunc(segment.Text, mayMove)
		if rightToLeft && leftToRight {
			return true
		}
	}
	return false
}

func mayMove(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' || strings.ContainsRune("<>/|=", r)
}

func isRightToLeft(r rune) bool {
	if r < 0x590 {
		return false
	}
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL || properties.Class() == bidi.AN
}

// writeInStoredOrder repeats such text strictly from left to right, as a program reads it.
func writeInStoredOrder(out *strings.Builder, text display.Stream) {
	if mayBeReordered(text) {
		out.WriteString(`<span class="stored-order"><span class="hint">It mixes directions. In the order that a program reads it:</span><bdo class="prose" dir="ltr">`)
		site.WriteMarkup(out, text)
		out.WriteString(`</bdo></span>`)
	}
}
