package email

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Server is where mail is handed over.
type Server struct {
	host, port  string
	implicitTLS bool
	// loopback waives TLS and the check of its certificate, since nothing crosses a network.
	loopback       bool
	user, password string
}

// ParseServer reads an smtp or smtps URL. Its errors quote none of it: in a mistyped URL, any part may be the password.
func ParseServer(text string) (Server, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "smtp" && parsed.Scheme != "smtps" || parsed.Hostname() == "" ||
		strings.Trim(parsed.Path, "/") != "" || strings.ContainsAny(text, "?#") {
		return Server{}, errors.New("must look like smtp://USER:PASSWORD@HOST:PORT or smtps://HOST, with nothing after the port; " +
			"percent-encode any / ? # % or space in the password")
	}
	s := Server{host: parsed.Hostname(), implicitTLS: parsed.Scheme == "smtps", loopback: isLoopback(parsed.Hostname()), user: parsed.User.Username()}
	s.port = cmp.Or(parsed.Port(), s.defaultPort())
	if port, err := strconv.ParseUint(s.port, 10, 16); err != nil || port == 0 {
		return Server{}, errors.New("must have a port from 1 to 65535")
	}
	s.password, _ = parsed.User.Password()
	if (s.user == "") != (s.password == "") {
		return Server{}, errors.New("must have both a user and a password, or neither")
	}
	return s, nil
}

func (s Server) defaultPort() string {
	switch {
	case s.implicitTLS:
		return "465"
	case s.loopback:
		return "25"
	}
	return "587"
}

// isLoopback looks nothing up, so that a forged DNS answer cannot turn TLS off.
func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
