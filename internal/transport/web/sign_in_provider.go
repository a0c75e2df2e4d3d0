package web

import (
	"fmt"
	"net/http"

	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	providerPath = "/sign-in/oidc"
	callbackPath = "/sign-in/oidc/callback"
	flowCookie   = "approvald_flow"
)

// providerLink names the origin, since the flow's cookie must be set where the provider returns to.
func (in *Inbox) providerLink(v *pageRequest, next string) string {
	if in.Service.SignIns.Provider == nil {
		return ""
	}
	return in.origin(v) + link(providerPath, returningTo(next))
}

func (in *Inbox) goToProvider(v *pageRequest) error {
	next := localPath(v.query("next"))
	address, sealed, err := in.Service.SignIns.BeginFlow(v.ctx, in.origin(v)+callbackPath, next)
	if err != nil {
		return in.refuse(v, err, next)
	}
	in.setCookie(v, flowCookie, sealed, oidc.FlowLifetime)
	http.Redirect(v, v.request, address, http.StatusSeeOther)
	return nil
}

// returnFromProvider is the one GET that changes anything. It needs the state that only this
// browser and the provider have seen, so no scanner or other site can set it off.
func (in *Inbox) returnFromProvider(v *pageRequest) error {
	if v.request.Method == http.MethodHead {
		return nil
	}
	flow, err := in.Service.SignIns.ResumeFlow(in.cookie(v, flowCookie), v.query("state"))
	if err != nil {
		return in.refuse(v, err, "")
	}
	in.clearCookie(v, flowCookie)
	if reason := v.query("error"); reason != "" {
		return in.refuse(v, &problem.Error{
			Code: problem.Unauthenticated, Detail: "your identity provider did not sign you in; start again, or ask an admin",
			Cause: fmt.Errorf("the provider answered %.100q", reason),
		}, flow.Next)
	}
	signIn, err := in.Service.SignIns.WithProvider(v.ctx, flow, v.query("code"))
	if err != nil {
		return in.refuse(v, err, flow.Next)
	}
	return in.enter(v, signIn, flow.Next)
}
