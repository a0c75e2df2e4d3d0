package admin

import (
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// tab is a link to one part of the admin pages.
type tab struct {
	Label, Path string
	Current     bool
}

// tabsFor leaves out what the use cases would refuse to show.
func tabsFor(req *site.Request, current string) (tabs []tab) {
	add := func(needs auth.Permission, label, path string) {
		if req.May(needs) {
			tabs = append(tabs, tab{label, path, path == current})
		}
	}
	add(auth.Manage, "Access", "/admin")
	add(auth.Manage, "Channels", channelsPath)
	add(auth.Manage, "Webhooks", "/admin/webhooks")
	add(auth.ReadEvents, "Policy", "/admin/policy")
	add(auth.SeeOutages, "Incidents", "/admin/freezes")
	return tabs
}

// redirectDone goes to a page that says what was done. The address only chooses among our own words.
func redirectDone(req *site.Request, path, what string) error {
	return req.Redirect(path, url.Values{"done": {what}})
}

func doneNotice(req *site.Request) site.Notice {
	return site.Notice{Tone: "good", Text: map[string]string{
		"saved":    "The changes are saved.",
		"disabled": "Disabled. None of its keys works now.",
		"enabled":  "Enabled.",
		"revoked":  "The key is revoked.",
		"deleted":  "The webhook is deleted.",
		"replayed": "The delivery is being sent again.",
		"applied":  "The policy is applied. It holds for every request from now on.",
		"frozen":   "The freeze is in force.",
		"refrozen": "That was frozen already, so nothing has changed.",
		"thawed":   "The freeze is over.",

		"channel-added":   "The channel is added. Send a test to see that it works.",
		"tested":          "The test was sent. Check that it arrives.",
		"channel-deleted": "The channel is deleted.",
	}[req.Query("done")]}
}

// confirmation is the second step of a destructive action. Its form posts to the page's own path.
type confirmation struct {
	Title, Subject string
	Effects        []string
	Button, Back   string
	Carried        url.Values
	Path           string
}

func confirm(req *site.Request, question confirmation) error {
	question.Path = req.HTTP.URL.EscapedPath()
	return req.Render(http.StatusOK, "admin-question", site.Frame{Title: question.Title, Section: "admin"}, question)
}

// secretPage is shown in the reply to the form that made it, and is never put in an address or a
// cookie. Reloading sends that form again, so each such form says what it saw, and is refused once
// that has changed.
type secretPage struct {
	Title, Subject, Label, Secret, Use, Back string
}

func revealSecret(req *site.Request, secret secretPage) error {
	return req.Render(http.StatusOK, "admin-secret", site.Frame{Title: secret.Title, Section: "admin"}, secret)
}
