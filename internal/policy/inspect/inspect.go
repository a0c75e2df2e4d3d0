// Package inspect reads the arguments that are written in a language of their own: paths and URLs here,
// and shell commands and SQL in the packages below.
//
// An agent chooses the text, so an answer is given only where it is certain. Anything else is an Unclear
// error, and never a guess. Nothing here touches the file system or the network.
package inspect

// Unclear is the error for text that cannot be understood for certain. It is a clause that tells a
// person why, such as "the command's name is computed". It is kept in the audit log, which cannot be
// erased, so it never quotes the text.
type Unclear string

func (u Unclear) Error() string { return string(u) }
