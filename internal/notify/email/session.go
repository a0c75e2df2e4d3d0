package email

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"
)

// By QUIT the outcome is known, so the answer is only a courtesy.
const quitTimeout = time.Second

// session is one connection. It drives go-mail's SMTP client itself, because the higher-level one
// ignores the context once it has dialled, and sends to nobody if one recipient is refused.
type session struct {
	*smtp.Client
	conn         net.Conn
	stopWatching func() bool
}

// open returns a session that is ready for mail, and is cut off when ctx ends.
func (s Server) open(ctx context.Context) (*session, *fault) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(s.host, s.port))
	if err != nil {
		return nil, &fault{connecting, err}
	}
	// A resolver may send "localhost" anywhere.
	peer, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	s.loopback = s.loopback && isLoopback(peer)

	opened := &session{conn: conn, stopWatching: context.AfterFunc(ctx, func() { _ = conn.Close() })}
	if fault := opened.begin(s); fault != nil {
		opened.hangUp()
		return nil, fault
	}
	return opened, nil
}

func (s *session) begin(server Server) *fault {
	conn := s.conn
	config := &tls.Config{ServerName: server.host, InsecureSkipVerify: server.loopback}
	if server.implicitTLS {
		secured := tls.Client(conn, config)
		if err := secured.Handshake(); err != nil {
			return &fault{securing, err}
		}
		conn = secured
	}
	var err error
	if s.Client, err = smtp.NewClient(conn, server.host); err != nil {
		return &fault{greeting, err}
	}
	hostname, _ := os.Hostname() // It has a stand-in.
	if err := s.Hello(cmp.Or(hostname, "localhost")); err != nil {
		return &fault{greeting, err}
	}
	switch offered, _ := s.Extension("STARTTLS"); {
	case server.implicitTLS:
	case offered:
		if err := s.StartTLS(config); err != nil {
			return &fault{securing, err}
		}
	case !server.loopback:
		return &fault{securing, errNoSTARTTLS}
	}
	if err := s.signIn(server); err != nil {
		return &fault{signingIn, err}
	}
	return nil
}

// signIn runs under TLS or on loopback, so the password may go as it is.
func (s *session) signIn(server Server) error {
	if server.user == "" {
		return nil
	}
	_, list := s.Extension("AUTH")
	var auth smtp.Auth
	switch offered := strings.Fields(strings.ToUpper(list)); {
	case slices.Contains(offered, "PLAIN"):
		auth = smtp.PlainAuth("", server.user, server.password, server.host, server.loopback)
	case slices.Contains(offered, "LOGIN"):
		auth = smtp.LoginAuth(server.user, server.password, server.host, server.loopback)
	case slices.Contains(offered, "CRAM-MD5"):
		auth = smtp.CRAMMD5Auth(server.user, server.password)
	default:
		return errNoMechanism
	}
	err := s.Auth(auth)
	if reply := replyIn(err); reply != nil {
		reply.Msg = server.withoutPassword(reply.Msg)
	}
	return err
}

// withoutPassword is for servers that repeat a command in refusing it. Admins read the reply, and the password is not theirs.
func (s Server) withoutPassword(text string) string {
	encode := base64.StdEncoding.EncodeToString
	for _, spelling := range []string{encode([]byte("\x00" + s.user + "\x00" + s.password)), encode([]byte(s.password)), s.password} {
		text = strings.ReplaceAll(text, spelling, "[password]")
	}
	return text
}

func (s *session) close() {
	if s.UpdateDeadline(quitTimeout) == nil {
		_ = s.Quit()
	}
	s.hangUp()
}

func (s *session) hangUp() {
	s.stopWatching()
	_ = s.conn.Close() // It may be closed already.
}
