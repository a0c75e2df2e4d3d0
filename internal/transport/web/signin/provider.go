package signin

import (
	"fmt"
	"net/http"

	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const (
	providerPath = "/sign-in/oidc"
	callbackPath = "/sign-in/oidc/callback"
	flowCookie   = "approvald_flow"
)

// providerLink names the origin, since the flow's cookie must be set where the provider returns to.
func (h handlers) providerLink(req *site.Request, next string) string {
	if h.Service.SignIns.Provider == nil {
		return ""
	}
	return h.Origin(req) + site.Link(providerPath, site.ReturningTo(next))
}

func (h handlers) goToProvider(req *site.Request) error {
	next := site.LocalPath(req.Query("next"))
	address, sealed, err := h.Service.SignIns.BeginFlow(req.Ctx, h.Origin(req)+callbackPath, next)
	if err != nil {
		return h.refuse(req, err, next)
	}
	h.SetCookie(req, flowCookie, sealed, oidc.FlowLifetime)
	http.Redirect(req, req.HTTP, address, http.StatusSeeOther)
	return nil
}

// returnFromProvider is the one GET that changes anything. It needs the state that only this
// browser and the provider have seen, so no scanner or other site can set it off.
func (h handlers) returnFromProvider(req *site.Request) error {
	if req.HTTP.Method == http.MethodHead {
		return nil
	}
	flow, err := h.Service.SignIns.ResumeFlow(h.Cookie(req, flowCookie), req.Query("state"))
	if err != nil {
		return h.refuse(req, err, "")
	}
	h.ClearCookie(req, flowCookie)
	if reason := req.Query("error"); reason != "" {
		return h.refuse(req, &problem.Error{
			Code: problem.Unauthenticated, Detail: "your identity provider did not sign you in; start again, or ask an admin",
			Cause: fmt.Errorf("the provider answered %.100q", reason),
		}, flow.Next)
	}
	signIn, err := h.Service.SignIns.WithProvider(req.Ctx, flow, req.Query("code"))
	if err != nil {
		return h.refuse(req, err, flow.Next)
	}
	return h.enter(req, signIn, flow.Next)
}
