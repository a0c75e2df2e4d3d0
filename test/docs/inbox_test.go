//go:build e2e

package docs

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// editInInbox takes the tutorial's steps in the browser, by the labels that the tutorial gives.
func editInInbox(t *testing.T, signInLink, tutorial string) {
	named := func(label string) string {
		if !strings.Contains(tutorial, "**"+label+"**") {
			t.Fatalf("the tutorial no longer mentions %q, so this test must change with it", label)
		}
		return label
	}
	b := openBrowser(t, signInLink)
	b.press(named("Sign in"))
	b.find("a", named("History"))
	b.find("h2", named("Yours to decide"))
	b.click(named("refund"))
	b.choose(named("Edit"))
	b.fill("dollars", "42")
	b.press("Send decision") // The inbox's script renames it to "Check changes" once Edit is chosen.
	b.press(named("Confirm and send"))
}

// A browser follows links and posts forms, and runs no script. test/browser uses a real one.
type browser struct {
	t       *testing.T
	client  *http.Client
	address *url.URL
	page    *html.Node
	// entered is what has been chosen and typed on this page.
	entered url.Values
}

func openBrowser(t *testing.T, address string) *browser {
	jar, err := cookiejar.New(nil)
	must(t, err)
	b := &browser{t: t, client: &http.Client{Jar: jar}}
	b.load(http.MethodGet, address, nil)
	return b
}

func (b *browser) load(method, address string, form url.Values) {
	request, err := http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form.Encode()))
	must(b.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(request)
	must(b.t, err)
	defer func() { _ = response.Body.Close() }()
	b.page, err = html.Parse(response.Body)
	must(b.t, err)
	if response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s %s: %s: %s", method, request.URL.Path, response.Status, textOf(b.page))
	}
	b.address = response.Request.URL
	b.entered = url.Values{}
}

func (b *browser) resolve(reference string) string {
	address, err := b.address.Parse(reference)
	must(b.t, err)
	return address.String()
}

// find returns the first element of this kind whose text begins with the label.
func (b *browser) find(tag, label string) *html.Node {
	for node := range b.page.Descendants() {
		if node.Type == html.ElementNode && node.Data == tag && strings.HasPrefix(textOf(node), label) {
			return node
		}
	}
	b.t.Fatalf("%s has no <%s> labelled %q: %s", b.address.Path, tag, label, textOf(b.page))
	return nil
}

func (b *browser) click(label string) {
	b.load(http.MethodGet, b.resolve(attribute(b.find("a", label), "href")), nil)
}

func (b *browser) choose(label string) {
	radio := b.find("label", label).FirstChild
	b.entered.Set(attribute(radio, "name"), attribute(radio, "value"))
}

// fill relies on the inbox giving a field the same id and name.
func (b *browser) fill(label, value string) {
	b.entered.Set(attribute(b.find("label", label), "for"), value)
}

func (b *browser) press(label string) {
	button := b.find("button", label)
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	values := b.entered
	for node := range form.Descendants() {
		name := attribute(node, "name")
		kind := attribute(node, "type")
		switch {
		case name == "" || values.Has(name):
		case node == button, node.Data == "input" && kind != "radio" && kind != "checkbox":
			values.Set(name, attribute(node, "value"))
		case node.Data == "textarea":
			values.Set(name, textOf(node))
		}
	}
	b.load(http.MethodPost, b.resolve(attribute(form, "action")), values)
}

func attribute(node *html.Node, name string) string {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

func textOf(node *html.Node) string {
	var text strings.Builder
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return strings.TrimSpace(text.String())
}
