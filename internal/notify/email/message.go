package email

import (
	"bytes"
	"net/mail"
	"strings"
	"unicode"

	gomail "github.com/wneessen/go-mail"

	"github.com/approvald/approvald/internal/notify"
)

// The end of an approval's id is its random part.
const subjectTagLength = 8

// message is a mail and its envelope, whose addresses are in angle brackets.
type message struct {
	from       string
	recipients []string
	content    []byte
}

func compose(from *mail.Address, notice notify.Notice) (_ *message, err error) {
	draft := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	draft.FromMailAddress(from)
	if err := draft.To(notice.Channel.To...); err != nil {
		return nil, err
	}
	setHeaders(draft, notice, idDomain(from))
	text, html, err := render(notice)
	if err != nil {
		return nil, err
	}
	draft.SetBodyString(gomail.TypeTextPlain, text)
	draft.AddAlternativeString(gomail.TypeTextHTML, html)

	var m message
	if m.from, err = draft.GetSender(false); err != nil {
		return nil, err
	}
	if m.recipients, err = draft.GetRecipients(); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	_, err = draft.WriteTo(&content)
	m.content = content.Bytes()
	return &m, err
}

// setHeaders uses only the headline and ids, in which an agent has no say.
func setHeaders(draft *gomail.Msg, notice notify.Notice, domain string) {
	subject := notice.Headline()
	if a := notice.Approval; a != nil {
		subject += " [" + a.ID[max(0, len(a.ID)-subjectTagLength):] + "]"
		// No mail has this id. Every mail about the approval refers to it, so they form a thread whichever of them a reader got.
		root := "<" + a.ID + "@" + domain + ">"
		draft.SetGenHeader(gomail.HeaderReferences, root)
		if notice.Kind != notify.Asked {
			draft.SetGenHeader(gomail.HeaderInReplyTo, root)
		}
	}
	draft.Subject(subject)
	draft.SetDate()
	// A mailbox can tell a repeated attempt by this.
	draft.SetMessageIDWithValue(notice.ID + "@" + domain)
	draft.SetGenHeader("Auto-Submitted", "auto-generated")
	draft.SetGenHeader(gomail.HeaderXAutoResponseSuppress, "OOF, AutoReply")
}

// idDomain is the sender's, unless that cannot stand in a message's id.
func idDomain(from *mail.Address) string {
	if domain := from.Address[strings.LastIndex(from.Address, "@")+1:]; isASCII(domain) {
		return domain
	}
	return "approvald.invalid"
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
