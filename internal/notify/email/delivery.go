package email

import (
	"context"
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/notify"
)

// round is what came of offering a message to some recipients.
type round struct {
	accepted int
	// deferred were told to try later, and refused were told no.
	deferred, refused []refusal
}

type refusal struct {
	recipient string
	reply     error
}

func recipientsOf(refusals []refusal) (recipients []string) {
	for _, each := range refusals {
		recipients = append(recipients, each.recipient)
	}
	return recipients
}

// deliver sends to whoever the server accepts. Those that it defers are offered again for as long as
// that gets anywhere, since a server may take only so many at once. The failure names any that are left.
func (s *session) deliver(ctx context.Context, m *message) *notify.Failure {
	s.SkipSMTPUTF8(isASCII(m.from + strings.Join(m.recipients, "")))
	all, fault := s.offer(m, m.recipients)
	if fault != nil {
		return fault.failure(ctx)
	}
	for progress := all.accepted > 0; progress && all.deferred != nil; {
		next, fault := s.offer(m, recipientsOf(all.deferred))
		if fault != nil {
			break
		}
		all = round{all.accepted + next.accepted, next.deferred, append(all.refused, next.refused...)}
		progress = next.accepted > 0
	}
	return all.failure()
}

func (s *session) offer(m *message, recipients []string) (r round, _ *fault) {
	if err := s.Mail(m.from); err != nil {
		return r, &fault{namingSender, err}
	}
	for _, recipient := range recipients {
		err := s.Rcpt(recipient)
		switch reply := replyIn(err); {
		case err == nil:
			r.accepted++
		case reply == nil || reply.Code == closingConnection || reply.Code == signInFirst:
			return r, &fault{namingRecipients, err}
		case isTemporary(reply):
			r.deferred = append(r.deferred, refusal{recipient, err})
		default:
			r.refused = append(r.refused, refusal{recipient, err})
		}
	}
	if r.accepted == 0 {
		return r, nil
	}
	body, err := s.Data()
	if err == nil {
		_, err = body.Write(m.content)
	}
	if err != nil {
		return r, &fault{sending, err}
	}
	if err := body.Close(); err != nil {
		return r, &fault{awaitingVerdict, err}
	}
	return r, nil
}

func (r round) failure() *notify.Failure {
	var missed []string
	for _, each := range append(r.refused, r.deferred...) {
		missed = append(missed, each.recipient+" "+describe(each.reply))
	}
	failure := &notify.Failure{Detail: strings.Join(missed, "; ")}
	failure.Deferred = recipientsOf(r.deferred)
	switch {
	case missed == nil:
		return nil
	case r.accepted > 0:
		failure.Cause = fmt.Sprintf("the mail server did not take the mail for %d of %d recipients", len(missed), len(missed)+r.accepted)
		failure.Scope = notify.OfSomeRecipients
	case r.deferred != nil:
		failure.Cause = "the mail server takes mail for none of the recipients just now"
	default:
		failure.Cause = "the mail server refused every recipient; check the channel's addresses, and that the server relays for this sender"
	}
	return failure
}
