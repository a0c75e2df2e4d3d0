package display

import (
	"strings"
	"unicode"
)

const (
	zeroWidthNonJoiner = 0x200C
	zeroWidthJoiner    = 0x200D
	textStyle          = 0xFE0E
	emojiStyle         = 0xFE0F
	keycap             = 0x20E3
	blackFlag          = 0x1F3F4
)

// isHidden excuses an invisible character only where ordinary writing needs it.
func isHidden(previous, code, next rune) bool {
	switch code {
	case zeroWidthJoiner:
		joinsEmoji := (isEmoji(previous) || previous == emojiStyle) && isEmoji(next)
		return !joinsEmoji && !shapesLetters(previous, next)
	case zeroWidthNonJoiner:
		return !shapesLetters(previous, next)
	case textStyle, emojiStyle:
		isKeycap := next == keycap && strings.ContainsRune("0123456789#*", previous)
		return !isKeycap && !isEmoji(previous)
	case 0x00A0, 0x202F, 0x3000: // No-break, narrow no-break and ideographic spaces.
		return !followsSpaceInProse(next)
	}
	return !isVisible(code)
}

func isVisible(code rune) bool {
	switch {
	case code <= unicode.MaxASCII:
		return code >= ' ' && code <= '~'
	case code == 0x2800, code == 0xFFFC, code == 0x16FE4, code == 0x1D159: // Printable, but blank.
		return false
	case unicode.In(code, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector):
		return false
	}
	// Emoji are added faster than Go's tables, and Arabic number signs are format characters with ink.
	return unicode.IsPrint(code) || isEmoji(code) || unicode.Is(unicode.Prepended_Concatenation_Mark, code)
}

// shapesLetters reports whether a joiner here is spelling, as it is in Persian and Indic scripts.
func shapesLetters(previous, next rune) bool {
	if !isInJoiningScript(previous) {
		return false
	}
	return isInJoiningScript(next) || unicode.IsMark(previous) // A word may end in a virama and a joiner.
}

func isInJoiningScript(code rune) bool {
	return unicode.In(code, unicode.L, unicode.M) && unicode.In(code,
		unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian, unicode.Devanagari, unicode.Bengali,
		unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada,
		unicode.Malayalam, unicode.Sinhala, unicode.Myanmar, unicode.Khmer)
}

// followsSpaceInProse leaves out what a shell reads by the space before it: after a no-break
// space, "#" only looks like a comment and "--dry-run" only looks like an option.
func followsSpaceInProse(next rune) bool {
	if next > unicode.MaxASCII {
		return isVisible(next)
	}
	return unicode.In(next, unicode.L, unicode.N) || strings.ContainsRune("!?:;%", next)
}

// isEmoji covers the blocks of Extended_Pictographic, a property that package unicode lacks.
func isEmoji(code rune) bool {
	within := func(first, last rune) bool { return code >= first && code <= last }
	switch code {
	case 0xA9, 0xAE, 0x203C, 0x2049, 0x2122, 0x2139, 0x24C2, 0x2934, 0x2935, 0x3030, 0x303D, 0x3297, 0x3299:
		return true
	}
	return within(0x2194, 0x21AA) || within(0x231A, 0x23FA) || within(0x25AA, 0x27BF) ||
		within(0x2B05, 0x2B55) || within(0x1F000, 0x1FAFF)
}

// subdivisionTagsLength measures the tags that turn a black flag into England's, Scotland's or
// Wales's. Any other run of tags is invisible text.
func subdivisionTagsLength(afterFlag string) int {
	const tagOffset = 0xE0000
	const cancelTag = "\U000E007F"
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		tags := strings.Map(func(letter rune) rune { return letter + tagOffset }, region) + cancelTag
		if strings.HasPrefix(afterFlag, tags) {
			return len(tags)
		}
	}
	return 0
}
