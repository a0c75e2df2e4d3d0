package email

import (
	_ "embed"
	"fmt"
	"html/template"
	"regexp"
	"strings"

	"github.com/approvald/approvald/internal/notify"
)

const hiddenWarning = "A tool's name has hidden characters. They can make text read differently from what runs, so each is shown as its code point."

var (
	//go:embed body.html
	layoutSource string
	layout       = template.Must(template.New("").Funcs(template.FuncMap{"unlinked": unlinked}).Parse(layoutSource))

	// A word with a scheme, a mailbox, "www." or a path after a dot. A name such as files.read is none of these.
	addressLike = regexp.MustCompile(`(?i)\S*(:/|\\\\|@|www\.|\.\S+/|\b(mailto|tel|sms):)\S*`)
)

// body is what both parts of a mail say.
type body struct {
	Headline, Warning string
	Facts             []notify.Fact
	Action, Link      string
	Footer            string
}

func render(notice notify.Notice) (text, html string, err error) {
	b := body{
		Headline: notice.Headline(), Action: "Review the request", Link: notice.Link,
		Footer: "Sent by approvald to the channel " + notify.Shorten(notice.Channel.Name) +
			". You sign in to decide: neither this link nor a reply approves anything.",
	}
	if notice.Kind == notify.Test {
		b.Action = "Open the inbox"
	} else if notice.Count > 1 {
		b.Action = "Review the requests"
	}
	if notice.HasHidden() {
		b.Warning = hiddenWarning
	}
	for _, fact := range notice.Facts() {
		b.Facts = append(b.Facts, notify.Fact{Label: fact.Label, Value: defanged(fact.Value)})
	}
	var page strings.Builder
	err = layout.Execute(&page, b)
	return b.text(), page.String(), err
}

func (b body) text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n", b.Headline)
	if b.Warning != "" {
		fmt.Fprintf(&text, "Warning: %s\n\n", b.Warning)
	}
	for _, fact := range b.Facts {
		fmt.Fprintf(&text, "%s: %s\n", fact.Label, fact.Value)
	}
	fmt.Fprintf(&text, "\n%s:\n%s\n\n%s\n", b.Action, b.Link, b.Footer)
	return text.String()
}

// defanged keeps mail clients from making a link of an agent's text. It does so visibly, since
// hidden characters are what readers are warned of.
func defanged(value string) string {
	return addressLike.ReplaceAllStringFunc(value, strings.NewReplacer(".", "[.]", ":", "[:]", "@", "[@]", `\`, `[\]`).Replace)
}

// unlinked escapes a value, and splits it at its dots, so that a client finds no bare domain in any one run of text.
func unlinked(value string) template.HTML {
	return template.HTML(strings.ReplaceAll(template.HTMLEscapeString(value), ".", "<span>.</span>"))
}
