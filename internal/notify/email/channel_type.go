package email

import (
	"errors"
	"fmt"
	"net/mail"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

// ChannelType is a channel that mails some addresses.
func ChannelType() notify.ChannelType {
	return notify.ChannelType{
		Name:  "email",
		Label: "Email",
		Destination: notify.Destination{
			Label: "Addresses", Hint: "Addresses, separated by commas or lines.", Several: true, Check: checkAddress,
		},
		Settings: []notify.Setting{
			{Name: "smtp-url", Usage: "mail server, as smtp://USER:PASSWORD@HOST:PORT for STARTTLS or smtps:// for TLS; off by default"},
			{Name: "smtp-from", Usage: "address that mail is sent from, bare or as 'Name <address>'"},
		},
		Connect:   connect,
		SetUpHint: "the service has no mail server; start it with APPROVALD_SMTP_URL and APPROVALD_SMTP_FROM",
	}
}

func checkAddress(to string) error {
	if _, err := mail.ParseAddress(to); err != nil || ids.CheckName(to) != nil {
		return errors.New("must be one address, such as ops@example.com")
	}
	return nil
}

func connect(settings map[string]string) (_ notify.Sender, err error) {
	url, from := settings["smtp-url"], settings["smtp-from"]
	switch {
	case url == "" && from == "":
		return nil, notify.ErrNotSetUp
	case url == "":
		return nil, errors.New("APPROVALD_SMTP_FROM needs APPROVALD_SMTP_URL, such as smtp://USER:PASSWORD@mail.example.com")
	case from == "":
		return nil, errors.New("APPROVALD_SMTP_URL needs APPROVALD_SMTP_FROM, such as approvals@example.com")
	}
	var sender Sender
	if sender.Server, err = ParseServer(url); err != nil {
		return nil, fmt.Errorf("APPROVALD_SMTP_URL %w", err)
	}
	if sender.From, err = ParseFrom(from); err != nil {
		return nil, fmt.Errorf("APPROVALD_SMTP_FROM %w", err)
	}
	return sender, nil
}
