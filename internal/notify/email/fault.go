package email

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/textproto"
	"strings"

	"github.com/approvald/approvald/internal/notify"
)

// Replies that are about the session, whichever command they answer.
const (
	closingConnection = 421
	signInFirst       = 530
)

var (
	errNoSTARTTLS  = errors.New("the mail server does not offer STARTTLS, which is required unless it is on loopback")
	errNoMechanism = errors.New("APPROVALD_SMTP_URL has a password, but the mail server offers none of AUTH PLAIN, LOGIN and CRAM-MD5")
)

// stage is how far an attempt got. It completes a sentence.
type stage string

const (
	connecting       stage = "while connecting"
	greeting         stage = "at its greeting"
	securing         stage = "while starting TLS"
	signingIn        stage = "while signing in"
	namingSender     stage = "at the sender's address"
	namingRecipients stage = "at a recipient's address"
	sending          stage = "at the start of the mail"
	awaitingVerdict  stage = "at the end of the mail"
)

// fault is what ended a session early.
type fault struct {
	stage stage
	err   error
}

func (f *fault) failure(ctx context.Context) *notify.Failure {
	reply := replyIn(f.err)
	switch {
	case errors.Is(f.err, errNoSTARTTLS), errors.Is(f.err, errNoMechanism):
		return &notify.Failure{Cause: f.err.Error()}
	case reply != nil:
		failure := &notify.Failure{Cause: f.causeOfReply(reply), Detail: describe(f.err)}
		if f.stage == awaitingVerdict && !isTemporary(reply) {
			failure.Scope = notify.OfMessage
		}
		return failure
	case ctx.Err() != nil && f.stage == greeting:
		return &notify.Failure{Cause: "the mail server did not greet in time; if its port expects TLS from the start, use smtps://"}
	case ctx.Err() != nil:
		return &notify.Failure{Cause: "the mail server did not answer in time " + string(f.stage)}
	}
	return &notify.Failure{Cause: f.causeOfBreak(), Detail: describe(f.err)}
}

func (f *fault) causeOfReply(reply *textproto.Error) string {
	switch {
	case isTemporary(reply):
		return fmt.Sprintf("the mail server asked to try later (%d) %s", reply.Code, f.stage)
	case f.stage == signingIn:
		return fmt.Sprintf("the mail server refused the user and password in APPROVALD_SMTP_URL (%d)", reply.Code)
	case reply.Code == signInFirst:
		return fmt.Sprintf("the mail server wants a user and password (%d); put them in APPROVALD_SMTP_URL", reply.Code)
	case f.stage == namingSender:
		return fmt.Sprintf("the mail server refused the sender in APPROVALD_SMTP_FROM (%d)", reply.Code)
	}
	return fmt.Sprintf("the mail server refused (%d) %s", reply.Code, f.stage)
}

func (f *fault) causeOfBreak() string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](f.err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](f.err)
	switch {
	case f.stage == connecting:
		return "the mail server could not be reached"
	case untrusted:
		return "the mail server's certificate could not be verified; for a private CA, set SSL_CERT_FILE"
	case notTLS:
		return "the mail server did not answer in TLS; if its port expects STARTTLS, use smtp://"
	}
	return "the connection to the mail server failed " + string(f.stage)
}

// replyIn returns nil unless the error is the server's own answer.
func replyIn(err error) *textproto.Error {
	reply, _ := errors.AsType[*textproto.Error](err)
	return reply
}

func isTemporary(reply *textproto.Error) bool { return reply.Code/100 == 4 }

// describe puts a reply of several lines on one.
func describe(err error) string {
	if reply := replyIn(err); reply != nil {
		return fmt.Sprint(reply.Code, " ", strings.Join(strings.Fields(reply.Msg), " "))
	}
	return err.Error()
}
