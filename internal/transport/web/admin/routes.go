// Package admin is the pages that manage a workspace: access, channels, webhooks, the policy and incidents.
// A GET of a destructive action's address asks whether to do it, and only a POST does it. A form that is
// sent twice, or was overtaken by somebody else's change, does no harm.
package admin

import (
	"embed"
	"net/http"

	"github.com/approvald/approvald/internal/transport/web/site"
)

// Templates holds this package's pages.
//
//go:embed templates
var Templates embed.FS

type handlers struct{ *site.Site }

// AddRoutes adds this package's pages to mux.
func AddRoutes(mux *http.ServeMux, s *site.Site) {
	h := handlers{s}
	for pattern, handle := range map[string]site.Handler{
		"GET /admin":                          h.showPrincipals,
		"GET /admin/principals/new":           showBlank(h.renderNewPrincipal),
		"POST /admin/principals/new":          h.addPrincipal,
		"GET /admin/principals/{id}":          showBlank(h.renderPrincipal),
		"POST /admin/principals/{id}":         h.updatePrincipal,
		"GET /admin/principals/{id}/disable":  h.askToDisable,
		"POST /admin/principals/{id}/disable": h.setDisabled(true),
		"POST /admin/principals/{id}/enable":  h.setDisabled(false),
		"POST /admin/principals/{id}/keys":    h.makeKey,
		"GET /admin/keys/{id}/revoke":         h.askToRevokeKey,
		"POST /admin/keys/{id}/revoke":        h.revokeKey,

		"GET /admin/channels":              h.showChannels,
		"GET /admin/channels/new":          showBlank(h.renderNewChannel),
		"POST /admin/channels/new":         h.addChannel,
		"GET /admin/channels/{id}":         showBlank(h.renderChannel),
		"POST /admin/channels/{id}":        h.updateChannel,
		"POST /admin/channels/{id}/test":   h.testChannel,
		"GET /admin/channels/{id}/delete":  h.askToDeleteChannel,
		"POST /admin/channels/{id}/delete": h.deleteChannel,

		"GET /admin/webhooks":                                    h.showWebhooks,
		"GET /admin/webhooks/new":                                showBlank(h.renderNewWebhook),
		"POST /admin/webhooks/new":                               h.addWebhook,
		"GET /admin/webhooks/{id}":                               showBlank(h.renderWebhook),
		"GET /admin/webhooks/{id}/rotate":                        h.askToRotate,
		"POST /admin/webhooks/{id}/rotate":                       h.rotateWebhook,
		"POST /admin/webhooks/{id}/enable":                       h.enableWebhook,
		"GET /admin/webhooks/{id}/delete":                        h.askToDeleteWebhook,
		"POST /admin/webhooks/{id}/delete":                       h.deleteWebhook,
		"POST /admin/webhooks/{id}/deliveries/{delivery}/replay": h.replayDelivery,

		"GET /admin/policy":                   showBlank(h.renderPolicy),
		"POST /admin/policy":                  h.testPolicy,
		"POST /admin/policy/edit":             h.editPolicyAgain,
		"POST /admin/policy/apply":            h.applyPolicy,
		"POST /admin/policy/suggestions":      h.suggestRules,
		"POST /admin/policy/suggestions/test": h.testSuggestion,

		"GET /admin/freezes":            showBlank(h.renderFreezes),
		"POST /admin/freezes":           h.placeFreeze,
		"GET /admin/freezes/{id}/thaw":  h.askToThaw,
		"POST /admin/freezes/{id}/thaw": h.thaw,
		"GET /admin/reject":             showBlank(h.renderRejection),
		"POST /admin/reject":            h.tryRejection,
		"POST /admin/reject/confirm":    h.rejectInBulk,
	} {
		mux.Handle(pattern, h.SignedIn(handle))
	}
}
