package inspect

import (
	"net/url"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxPathBytes is PATH_MAX on Linux.
const maxPathBytes = 4096

// Path is the name of one file or folder on a POSIX system, with ".", ".." and repeated slashes worked
// out. That is done on the text alone, so a symbolic link looks like any other name.
type Path struct {
	clean string
	// workingFolder is what relative names are resolved against, or empty if that is not known.
	workingFolder string
}

// ParsePath reads a path. It is Unclear if tools differ on which file it names: some expand "~" and
// "$HOME", trim spaces, decode "%2e" or take a backslash for a slash, and others do not.
func ParsePath(text string) (Path, error) {
	if err := checkPath(text); err != nil {
		return Path{}, err
	}
	return Path{clean: path.Clean(text)}, nil
}

// ParsePathIn reads a path as a tool would that runs in workingFolder, which must be absolute.
func ParsePathIn(text, workingFolder string) (Path, error) {
	if checkPath(workingFolder) != nil || !path.IsAbs(workingFolder) {
		return Path{}, Unclear("the working folder is not a plain absolute path")
	}
	if err := checkPath(text); err != nil {
		return Path{}, err
	}
	return Path{clean: resolve(text, workingFolder), workingFolder: workingFolder}, nil
}

// String returns the cleaned path, which has no trailing slash.
func (p Path) String() string { return p.clean }

// IsAbs reports whether the path starts at the root.
func (p Path) IsAbs() bool { return path.IsAbs(p.clean) }

// Folder returns the folder that holds the path.
func (p Path) Folder() string { return path.Join(p.clean, "..") }

// Base returns the last name in the path.
func (p Path) Base() string { return path.Base(p.clean) }

// Under reports whether the path is the folder itself or lies anywhere below it. Deny rules rely on a
// false as allow rules do on a true, so an answer that depends on where the tool runs, or on how its
// file system compares names, is Unclear.
func (p Path) Under(folder string) (bool, error) {
	if checkPath(folder) != nil {
		return false, Unclear("the folder to compare with is not a plain path")
	}
	folder = resolve(folder, p.workingFolder)
	if p.IsAbs() && !path.IsAbs(folder) {
		return false, Unclear("the path is absolute and the folder is relative, and the working folder is not known")
	}
	if !p.IsAbs() && path.IsAbs(folder) {
		return false, Unclear("the path is relative, and the working folder is not known")
	}

	ups, names := splitPath(p.clean)
	folderUps, folderNames := splitPath(folder)
	switch {
	case ups < folderUps && folderNames == "":
		return true, nil
	case ups != folderUps:
		// From /app, "../app/x" comes back to where it began.
		return false, Unclear("the path or the folder climbs out of the working folder, which is not known")
	case strings.HasPrefix(names, folderNames):
		return true, nil
	case strings.HasPrefix(foldNames(names), foldNames(folderNames)):
		return false, Unclear("the path spells the folder in another case or encoding, which some systems take for the same name")
	}
	return false, nil
}

func resolve(name, workingFolder string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(workingFolder, name)
}

// splitPath returns how many ".." a cleaned path starts with, and the names that follow, each with a
// slash after it.
func splitPath(clean string) (ups int, names string) {
	if clean == "." || clean == "/" {
		return 0, ""
	}
	names = strings.TrimPrefix(clean, "/") + "/"
	for strings.HasPrefix(names, "../") {
		names = names[len("../"):]
		ups++
	}
	return ups, names
}

// foldNames gives one spelling to names that may be the same file. macOS ignores case and how accents
// are composed, and a tool that builds a URL from the path decodes "%20".
func foldNames(names string) string {
	var folded strings.Builder
	for name := range strings.SplitAfterSeq(names, "/") {
		if decoded, err := url.PathUnescape(name); err == nil {
			name = decoded
		}
		folded.WriteString(name)
	}
	return cases.Fold().String(norm.NFD.String(folded.String()))
}

func checkPath(text string) error {
	switch {
	case text == "":
		return Unclear("the path is empty")
	case len(text) > maxPathBytes:
		return Unclear("the path is longer than 4,096 bytes")
	case hasControl(text):
		return Unclear("the path holds a control character or is not valid Unicode")
	case hasOuterSpace(text):
		return Unclear("the path starts or ends with a space, which some tools trim")
	case strings.Contains(text, `\`):
		return Unclear("the path holds a backslash, which some systems take for a slash")
	case text[0] == '~':
		return Unclear("the path starts with a tilde, which some tools expand to a home folder")
	case hasVariable(text):
		return Unclear("the path holds what some tools expand as a variable or a command")
	case hasAlternatives(text):
		return Unclear("the path holds a list in braces, which some tools expand")
	case hasDriveOrScheme(text):
		return Unclear("the path starts like a URL or a Windows drive")
	case hasEscapedASCII(text):
		return Unclear("the path holds a percent-escape, which some tools decode")
	}
	return nil
}

// hasControl counts U+FFFD too, since decoders put it in place of bytes that they could not read.
func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError })
}

// hasOuterSpace counts the byte-order mark as a space, as JavaScript's trim does.
func hasOuterSpace(text string) bool {
	return text != strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

// hasVariable finds $NAME, ${NAME}, $(command) and `command` anywhere, and %NAME% as the first name.
func hasVariable(text string) bool {
	for i := range len(text) - 1 {
		if next := text[i+1]; text[i] == '$' && (isLetter(next) || next == '_' || next == '{' || next == '(') {
			return true
		}
	}
	first, _, _ := strings.Cut(text, "/")
	return strings.Contains(text, "`") || len(first) > 2 && first[0] == '%' && first[len(first)-1] == '%'
}

// hasAlternatives finds "{a,..}", but not a template's "{{name}}".
func hasAlternatives(text string) bool {
	_, rest, _ := strings.Cut(text, "{")
	_, rest, _ = strings.Cut(rest, ",")
	return strings.Contains(rest, "}")
}

// hasDriveOrScheme finds "C:x", "file:x" and "s3://x", but not a name such as "12:30.log".
func hasDriveOrScheme(text string) bool {
	prefix, rest, found := strings.Cut(text, ":")
	return found && isScheme(prefix) && (len(prefix) == 1 || strings.EqualFold(prefix, "file") || strings.HasPrefix(rest, "/"))
}

// hasEscapedASCII finds an escape that no file name needs and that could hide "..", a slash or a name
// such as ".env". Downloads often keep the escapes of spaces and of other scripts, so those may stay.
func hasEscapedASCII(text string) bool {
	for i := range len(text) - 2 {
		if text[i] != '%' {
			continue
		}
		if decoded, err := url.PathUnescape(text[i : i+3]); err == nil && decoded != " " && decoded[0] < utf8.RuneSelf {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
