package email

import (
	"crypto/tls"
	"net"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Beside replies, a script may hold these.
const (
	hang   = "hang"
	hangUp = "hang up"
)

// A scripted server accepts everything, except as its script says.
type scripted struct {
	// script maps a whole command or its verb to a reply. "greeting" and "." stand for those moments.
	script     map[string]string
	extensions []string
	// certificate is for STARTTLS, or with implicitTLS for the whole connection.
	certificate   *tls.Certificate
	implicitTLS   bool
	maxRecipients int
	// onHang is called when the script says to hang.
	onHang func()

	mu        sync.Mutex
	commands  []string
	delivered []string
}

// start returns a Sender for the server. Credentials are empty, or end in "@".
func (s *scripted) start(t *testing.T, credentials string) Sender {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	var serving sync.WaitGroup
	serving.Go(func() {
		if conn, err := listener.Accept(); err == nil {
			s.serve(conn)
			_ = conn.Close()
		}
	})
	// This also shows that the sender hung up.
	t.Cleanup(func() { _ = listener.Close(); serving.Wait() })
	scheme := "smtp://"
	if s.implicitTLS {
		scheme = "smtps://"
	}
	server, err := ParseServer(scheme + credentials + listener.Addr().String())
	must(t, err)
	return Sender{Server: server, From: &mail.Address{Address: "approvals@example.com"}}
}

func (s *scripted) serve(conn net.Conn) {
	secured := func() *textproto.Conn {
		return textproto.NewConn(tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{*s.certificate}}))
	}
	text := textproto.NewConn(conn)
	if s.implicitTLS {
		text = secured()
	}
	var recipients []string
	for command := "greeting"; ; {
		verb, argument, _ := strings.Cut(command, " ")
		reply := s.reply(command, verb, len(recipients))
		switch {
		case reply == hangUp:
			return
		case reply == hang:
			s.onHang()
			_, _ = text.R.WriteTo(new(strings.Builder))
			return
		case verb == "MAIL":
			recipients = nil
		case verb == "RCPT" && reply[0] == '2':
			recipients = append(recipients, strings.Trim(strings.TrimPrefix(argument, "TO:"), "<>"))
		case verb == "." && reply[0] == '2':
			s.mu.Lock()
			s.delivered = append(s.delivered, recipients...)
			s.mu.Unlock()
		}
		err := text.PrintfLine("%s", reply)
		if verb == "STARTTLS" && reply[0] == '2' {
			text = secured()
		}
		if err != nil {
			return
		} else if verb == "DATA" && reply[0] == '3' {
			command = "."
			_, err = text.ReadDotBytes()
		} else {
			command, err = text.ReadLine()
		}
		if err != nil {
			return
		}
	}
}

func (s *scripted) reply(command, verb string, recipients int) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.commands = append(s.commands, command)
	for _, key := range []string{command, verb} {
		if reply, found := s.script[key]; found {
			return reply
		}
	}
	switch verb {
	case "greeting", "STARTTLS":
		return "220 ready"
	case "EHLO":
		return "250-" + strings.Join(append([]string{"scripted"}, s.extensions...), "\r\n250-") + "\r\n250 HELP"
	case "AUTH":
		return "235 welcome"
	case "DATA":
		return "354 go on"
	case "QUIT":
		return "221 bye"
	case "RCPT":
		if s.maxRecipients > 0 && recipients == s.maxRecipients {
			return "452 too many recipients"
		}
	}
	return "250 ok"
}

func (s *scripted) heard(prefix string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.commands, func(command string) bool { return strings.HasPrefix(command, prefix) })
}

func (s *scripted) deliveredTo() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.ReplaceAll(strings.Join(s.delivered, " "), "@example.com", "")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
