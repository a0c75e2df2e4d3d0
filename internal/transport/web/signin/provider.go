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
func (h handlers) providerLink(v *site.Request, next string) string {
	if h.Service.SignIns.Provider == nil {
		return ""
	}
	return h.Origin(v) + site.Link(providerPath, site.ReturningTo(next))
}

func (h handlers) goToProvider(v *site.Request) error {
	next := site.LocalPath(v.Query("next"))
	address, sealed, err := h.Service.SignIns.BeginFlow(v.Ctx, h.Origin(v)+callbackPath, next)
	if err != nil {
		return h.refuse(v, err, next)
	}
	h.SetCookie(v, flowCookie, sealed, oidc.FlowLifetime)
	http.Redirect(v, v.HTTP, address, http.StatusSeeOther)
	return nil
}

// returnFromProvider is the one GET that changes anything. It needs the state that only this
// browser and the provider have seen, so no scanner or other site can set it off.
func (h handlers) returnFromProvider(v *site.Request) error {
	if v.HTTP.Method == http.MethodHead {
		return nil
	}
	flow, err := h.Service.SignIns.ResumeFlow(h.Cookie(v, flowCookie), v.Query("state"))
	if err != nil {
		return h.refuse(v, err, "")
	}
	h.ClearCookie(v, flowCookie)
	if reason := v.Query("error"); reason != "" {
		return h.refuse(v, &problem.Error{
			Code: problem.Unauthenticated, Detail: "your identity provider did not sign you in; start again, or ask an admin",
			Cause: fmt.Errorf("the provider answered %.100q", reason),
		}, flow.Next)
	}
	signIn, err := h.Service.SignIns.WithProvider(v.Ctx, flow, v.Query("code"))
	if err != nil {
		return h.refuse(v, err, flow.Next)
	}
	return h.enter(v, signIn, flow.Next)
}
