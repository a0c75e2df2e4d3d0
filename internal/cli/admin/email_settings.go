package admin

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/email"
	"github.com/approvald/approvald/internal/server"
)

// emailSettings say how email channels send.
type emailSettings struct {
	url, from string
}

func (s *emailSettings) define(flags *pflag.FlagSet) {
	flags.StringVar(&s.url, "smtp-url", "", "mail server, as smtp://USER:PASSWORD@HOST:PORT for STARTTLS or smtps:// for TLS; off by default")
	flags.StringVar(&s.from, "smtp-from", "", "address that mail is sent from, bare or as 'Name <address>'")
}

// configure does not try the server: approvals must not depend on its being up.
func (s *emailSettings) configure(config *server.Config) (err error) {
	switch {
	case s.url == "" && s.from == "":
		return nil
	case s.url == "":
		return errors.New("APPROVALD_SMTP_FROM needs APPROVALD_SMTP_URL, such as smtp://USER:PASSWORD@mail.example.com")
	case s.from == "":
		return errors.New("APPROVALD_SMTP_URL needs APPROVALD_SMTP_FROM, such as approvals@example.com")
	}
	var sender email.Sender
	if sender.Server, err = email.ParseServer(s.url); err != nil {
		return fmt.Errorf("APPROVALD_SMTP_URL %w", err)
	}
	if sender.From, err = email.ParseFrom(s.from); err != nil {
		return fmt.Errorf("APPROVALD_SMTP_FROM %w", err)
	}
	if config.Senders == nil {
		config.Senders = map[notify.Type]notify.Sender{}
	}
	config.Senders[notify.Email] = sender
	return nil
}
