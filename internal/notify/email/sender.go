// Package email sends notices by SMTP. Nothing crosses a network without verified TLS, no header
// holds an agent's text, and no link grants anything.
package email

import (
	"context"
	"errors"
	"net/mail"
	"slices"

	"github.com/approvald/approvald/internal/notify"
)

// Sender sends each notice on a connection of its own. It asks for no pause between them: a channel
// sends one at a time, and rests when the server answers "try later".
type Sender struct {
	Server Server
	From   *mail.Address
}

// ParseFrom reads a bare address, or one with a name.
func ParseFrom(text string) (*mail.Address, error) {
	from, err := mail.ParseAddress(text)
	if err != nil {
		return nil, errors.New("must be one address, such as approvals@example.com or Approvals <approvals@example.com>")
	}
	return from, nil
}

// Send mails a notice to its channel's addresses.
func (s Sender) Send(ctx context.Context, notice notify.Notice) notify.Result {
	message, err := compose(s.From, notice)
	if err != nil {
		return notify.Result{Failure: &notify.Failure{Cause: "the mail could not be composed", Detail: err.Error(), Scope: notify.OfMessage}}
	}
	session, fault := s.Server.open(ctx)
	if fault != nil {
		return notify.Result{Failure: fault.failure(ctx)}
	}
	defer session.close()
	failure := session.deliver(ctx, message)
	if failure != nil {
		// The envelope has the channel's addresses in their order, but spelt its own way.
		for i, recipient := range failure.Deferred {
			failure.Deferred[i] = notice.Channel.To[slices.Index(message.recipients, recipient)]
		}
	}
	return notify.Result{Failure: failure}
}
