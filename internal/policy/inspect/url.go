package inspect

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
)

const (
	maxURLBytes = 65536

	digits       = "0123456789"
	lowerLetters = "abcdefghijklmnopqrstuvwxyz"
)

// URL is an absolute URL on whose scheme, host and port the common clients agree: browsers and Node,
// Go, Python and curl. Where the host's name leads, and where the server redirects, cannot be seen.
type URL struct {
	// Scheme is in lower case.
	Scheme string
	// Host is a name in lower-case ASCII with no trailing dot, or an IP address in its standard form,
	// without brackets.
	Host string
	// Port is the scheme's default if the URL gives none, and 0 if that is not known either.
	Port int

	rawPath string
}

// ParseURL reads a URL of the form scheme://host. It is Unclear if clients differ on where it leads.
func ParseURL(text string) (URL, error) {
	switch {
	case len(text) > maxURLBytes:
		return URL{}, Unclear("the URL is longer than 65,536 bytes")
	case hasControl(text):
		return URL{}, Unclear("the URL holds a control character or is not valid Unicode")
	case hasOuterSpace(text):
		return URL{}, Unclear("the URL starts or ends with a space")
	}
	scheme, rest, found := strings.Cut(text, "://")
	if !found || !isScheme(scheme) {
		return URL{}, Unclear("the URL does not start with a scheme and two slashes")
	}

	// Go refuses a whole URL for a stray "%" in its path, where the host is in no doubt, so it is given
	// only the part before the path.
	authority := before(rest, "/?#")
	if strings.Count(authority, "@") > 1 || strings.Contains(authority, `\`) {
		return URL{}, Unclear("the URL has a backslash or a second @ before its path, so clients differ on its host")
	}
	if strings.Contains(authority[strings.Index(authority, "@")+1:], "%") {
		return URL{}, Unclear("the URL's host holds a percent sign")
	}
	parsed, err := url.Parse(scheme + "://" + authority)
	if err != nil {
		return URL{}, Unclear("the URL's user, host or port is malformed")
	}
	host, err := hostOf(parsed)
	if err != nil {
		return URL{}, err
	}
	port, err := portOf(parsed)
	if err != nil {
		return URL{}, err
	}
	return URL{Scheme: parsed.Scheme, Host: host, Port: port, rawPath: before(rest[len(authority):], "?#")}, nil
}

// Path returns the path, decoded, with ".", ".." and repeated slashes worked out. It starts with a
// slash, and keeps a trailing one. It can be Unclear although the host is certain.
func (u URL) Path() (string, error) {
	decoded, err := url.PathUnescape(u.rawPath)
	if err != nil || hasControl(decoded) || hasEscapedASCII(decoded) {
		return "", Unclear("the URL's path has an escape that is malformed, doubled or not text")
	}
	if strings.Contains(decoded, `\`) || strings.Count(decoded, "/") != strings.Count(u.rawPath, "/") {
		return "", Unclear("the URL's path has a backslash or an escaped slash, on which servers differ")
	}

	segments := strings.Split(decoded, "/")
	rawSegments := strings.Split(u.rawPath, "/")
	for i, segment := range segments {
		// Java servers drop what follows a semicolon, so to them "..;x" is "..".
		if name := before(segment, ";"); (name == "." || name == "..") && name != rawSegments[i] {
			return "", Unclear("the URL's path has a disguised dot segment, on which servers differ")
		}
	}
	// "/a//../b" is "/a/b" to a browser, and "/b" to a server that merges slashes first.
	if strings.Contains(decoded, "//") && slices.Contains(segments, "..") {
		return "", Unclear("the URL's path has both an empty segment and a parent segment, on which servers differ")
	}

	clean := path.Clean("/" + decoded)
	if last := segments[len(segments)-1]; clean != "/" && (last == "" || last == "." || last == "..") {
		clean += "/"
	}
	return clean, nil
}

func portOf(u *url.URL) (int, error) {
	if u.Port() == "" {
		return defaultPort(u.Scheme), nil
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	if err != nil || port == 0 {
		return 0, Unclear("the URL's port is not between 1 and 65535")
	}
	return int(port), nil
}

func defaultPort(scheme string) int {
	switch scheme {
	case "http", "ws":
		return 80
	case "https", "wss":
		return 443
	case "ftp":
		return 21
	}
	return 0
}

func isScheme(text string) bool {
	return text != "" && isLetter(text[0]) && madeOf(text, lowerLetters+"ABCDEFGHIJKLMNOPQRSTUVWXYZ"+digits+"+-.")
}

func madeOf(text, characters string) bool { return strings.Trim(text, characters) == "" }

// before returns the text up to the first of the given characters.
func before(text, characters string) string {
	if i := strings.IndexAny(text, characters); i >= 0 {
		return text[:i]
	}
	return text
}
