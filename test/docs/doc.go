// Package docs tests the manual: its links lead somewhere, the index lists every page, and its
// examples do what the pages say.
//
// Under the build tag e2e, the tests follow the tutorial and some guides as a reader would. Words
// after a code fence's language, which GitHub does not show, say what to do with the block:
//
//	sh terminal=NAME         Type it in that terminal. Every command must succeed.
//	sh terminal=NAME waits   The same, but read on while it runs.
//	text terminal=NAME       That terminal prints these lines. "..." stands for anything.
//	json terminal=NAME       Its last command prints JSON that has at least these members.
//	file=NAME                Save it under that name.
//	after=STEP               First do what the page describes in words, as the test defines STEP.
//	source=PATH              It is a copy of that file of the repository. This needs no build tag.
//
// The page's address, times and approval ids stand for the real ones. An id that a page shows and
// then uses in a command is replaced there, as its reader would replace it.
package docs
