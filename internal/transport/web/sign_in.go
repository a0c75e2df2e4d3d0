package web

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	linkPath = "/sign-in/link"
	// linkCookie holds a secret that tells the browser that spent a link from any other.
	linkCookie = "approvald_link"
)

// SignInLink is the address of a one-time link.
func SignInLink(origin, token string) string {
	return origin + link(linkPath, url.Values{"token": {token}})
}

type signInPage struct {
	Next string
	// ProviderLink is empty when there is no provider.
	ProviderLink string
	// KeyFault is about the key that was just sent. Problem is about any other way in.
	KeyFault, Problem string
	SignedOut         bool
}

func (in *Inbox) renderSignIn(v *pageRequest, status int, page signInPage) error {
	page.Next, page.ProviderLink = localPath(page.Next), in.providerLink(v, page.Next)
	return v.render(status, "sign-in", frame{Title: "Sign in"}, page)
}

func (in *Inbox) showSignIn(v *pageRequest) error {
	return in.renderSignIn(v, http.StatusOK, signInPage{Next: v.query("next"), SignedOut: v.query("signed-out") != ""})
}

// refuse shows why somebody was not let in above the ways to sign in, and passes a fault of ours on.
func (in *Inbox) refuse(v *pageRequest, err error, next string) error {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	if known.Cause != nil {
		in.Logger.WarnContext(v.ctx, "a sign-in failed", "request_id", v.ID, "error", known.Cause.Error())
	}
	return in.renderSignIn(v, known.Code.Status(), signInPage{Next: next, Problem: sentence(known.Detail)})
}

func (in *Inbox) signInWithKey(v *pageRequest) error {
	next := v.posted("next")
	holder, err := in.Admission.Identify(v.ctx, strings.TrimSpace(v.posted("key")), in.Service.SignIns.KeyHolder)
	if refused, ok := errors.AsType[*problem.Error](err); ok && refused.Code != problem.Unavailable && refused.Code != problem.RateLimited {
		return in.renderSignIn(v, refused.Code.Status(), signInPage{Next: next, KeyFault: sentence(refused.Detail)})
	} else if err != nil {
		return in.refuse(v, err, next)
	}
	if err := in.Limiter.Admit(holder.Workspace.ID, holder.ID); err != nil {
		return err
	}
	signIn, err := in.Service.SignIns.WithKey(v.ctx, holder)
	if err != nil {
		return in.refuse(v, err, next)
	}
	return in.enter(v, signIn, next)
}

// showLink spends nothing, since mail scanners and chat previews open links.
func (in *Inbox) showLink(v *pageRequest) error {
	token := v.query("token")
	var holder *auth.Principal
	err := in.Admission.ForStranger(v.ctx, func() (err error) {
		holder, err = in.Service.SignIns.LinkHolder(v.ctx, token)
		return err
	})
	if err != nil {
		return in.refuse(v, err, "")
	}
	in.setCookie(v, linkCookie, in.browserSecret(v), auth.LinkLifetime)
	return v.render(http.StatusOK, "sign-in-link", frame{Title: "Sign in"}, map[string]any{"Holder": holder, "Token": token})
}

// browserSecret stays the same if a link is opened in a second tab.
func (in *Inbox) browserSecret(v *pageRequest) string {
	return cmp.Or(in.cookie(v, linkCookie), auth.NewToken())
}

func (in *Inbox) signInWithLink(v *pageRequest) error {
	var signIn auth.SignIn
	err := in.Admission.ForStranger(v.ctx, func() (err error) {
		signIn, err = in.Service.SignIns.WithLink(v.ctx, v.posted("token"), in.browserSecret(v))
		return err
	})
	if err != nil {
		return in.refuse(v, err, "")
	}
	return in.enter(v, signIn, "")
}
