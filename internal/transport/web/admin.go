package web

import (
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/auth"
)

// A GET of a destructive action's address asks whether to do it, and a POST does it.
func (in *Inbox) addAdminRoutes(mux *http.ServeMux) {
	for pattern, handle := range map[string]handler{
		"GET /admin":                          in.showPrincipals,
		"GET /admin/principals/new":           showAdmin(in.renderNewPrincipal),
		"POST /admin/principals/new":          in.addPrincipal,
		"GET /admin/principals/{id}":          showAdmin(in.renderPrincipal),
		"POST /admin/principals/{id}":         in.updatePrincipal,
		"GET /admin/principals/{id}/disable":  in.askToDisable,
		"POST /admin/principals/{id}/disable": in.setDisabled(true),
		"POST /admin/principals/{id}/enable":  in.setDisabled(false),
		"POST /admin/principals/{id}/keys":    in.makeKey,
		"GET /admin/keys/{id}/revoke":         in.askToRevokeKey,
		"POST /admin/keys/{id}/revoke":        in.revokeKey,

		"GET /admin/channels":              in.showChannels,
		"GET /admin/channels/new":          showAdmin(in.renderNewChannel),
		"POST /admin/channels/new":         in.addChannel,
		"GET /admin/channels/{id}":         showAdmin(in.renderChannel),
		"POST /admin/channels/{id}":        in.updateChannel,
		"POST /admin/channels/{id}/test":   in.testChannel,
		"GET /admin/channels/{id}/delete":  in.askToDeleteChannel,
		"POST /admin/channels/{id}/delete": in.deleteChannel,

		"GET /admin/webhooks":                                    in.showWebhooks,
		"GET /admin/webhooks/new":                                showAdmin(in.renderNewWebhook),
		"POST /admin/webhooks/new":                               in.addWebhook,
		"GET /admin/webhooks/{id}":                               showAdmin(in.renderWebhook),
		"GET /admin/webhooks/{id}/rotate":                        in.askToRotate,
		"POST /admin/webhooks/{id}/rotate":                       in.rotateWebhook,
		"POST /admin/webhooks/{id}/enable":                       in.enableWebhook,
		"GET /admin/webhooks/{id}/delete":                        in.askToDeleteWebhook,
		"POST /admin/webhooks/{id}/delete":                       in.deleteWebhook,
		"POST /admin/webhooks/{id}/deliveries/{delivery}/replay": in.replayDelivery,

		"GET /admin/policy":        showAdmin(in.renderPolicy),
		"POST /admin/policy":       in.testPolicy,
		"POST /admin/policy/edit":  in.editPolicyAgain,
		"POST /admin/policy/apply": in.applyPolicy,

		"GET /admin/freezes":            showAdmin(in.renderFreezes),
		"POST /admin/freezes":           in.placeFreeze,
		"GET /admin/freezes/{id}/thaw":  in.askToThaw,
		"POST /admin/freezes/{id}/thaw": in.thaw,
		"GET /admin/reject":             showAdmin(in.renderRejection),
		"POST /admin/reject":            in.tryRejection,
		"POST /admin/reject/confirm":    in.rejectInBulk,
	} {
		mux.Handle(pattern, in.signedIn(handle))
	}
}

// adminTab is a link to one part of the admin pages.
type adminTab struct {
	Label, Path string
	Current     bool
}

// adminTabs leaves out what the use cases would refuse to show.
func adminTabs(v *pageRequest, current string) (tabs []adminTab) {
	add := func(needs auth.Permission, label, path string) {
		if v.may(needs) {
			tabs = append(tabs, adminTab{label, path, path == current})
		}
	}
	add(auth.Manage, "Access", "/admin")
	add(auth.Manage, "Channels", channelsPath)
	add(auth.Manage, "Webhooks", "/admin/webhooks")
	add(auth.ReadEvents, "Policy", "/admin/policy")
	add(auth.SeeOutages, "Incidents", "/admin/freezes")
	return tabs
}

// adminDone goes to a page that says what was done. The address only chooses among our own words.
func (v *pageRequest) adminDone(path, what string) error {
	return v.redirect(path, url.Values{"done": {what}})
}

func adminDoneNotice(v *pageRequest) notice {
	return notice{Tone: "good", Text: map[string]string{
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
	}[v.query("done")]}
}

// adminQuestion is the second step of a destructive action. Its form posts to the page's own path.
type adminQuestion struct {
	Title, Subject string
	Effects        []string
	Button, Back   string
	Carried        url.Values
	Path           string
}

func (v *pageRequest) askAdmin(question adminQuestion) error {
	question.Path = v.request.URL.EscapedPath()
	return v.render(http.StatusOK, "admin-question", frame{Title: question.Title, Section: "admin"}, question)
}

// adminSecret is shown in the reply to the form that made it, and is never put in an address or a
// cookie. Reloading sends that form again, so each such form says what it saw, and is refused once
// that has changed.
type adminSecret struct {
	Title, Subject, Label, Secret, Use, Back string
}

func (v *pageRequest) revealSecret(secret adminSecret) error {
	return v.render(http.StatusOK, "admin-secret", frame{Title: secret.Title, Section: "admin"}, secret)
}
