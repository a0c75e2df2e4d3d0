package signin

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const (
	// LinkPath is where a one-time link leads.
	LinkPath = "/sign-in/link"
	// linkCookie holds a secret that tells the browser that spent a link from any other.
	linkCookie = "approvald_link"
)

type signInPage struct {
	Next string
	// ProviderLink is empty when there is no provider.
	ProviderLink string
	// KeyFault is about the key that was just sent. Problem is about any other way in.
	KeyFault, Problem string
	SignedOut         bool
}

func (h handlers) renderSignIn(req *site.Request, status int, page signInPage) error {
	page.Next, page.ProviderLink = site.LocalPath(page.Next), h.providerLink(req, page.Next)
	return req.Render(status, "sign-in", site.Frame{Title: "Sign in"}, page)
}

func (h handlers) showSignIn(req *site.Request) error {
	return h.renderSignIn(req, http.StatusOK, signInPage{Next: req.Query("next"), SignedOut: req.Query("signed-out") != ""})
}

// refuse shows why somebody was not let in above the ways to sign in, and passes a fault of ours on.
func (h handlers) refuse(req *site.Request, err error, next string) error {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	if known.Cause != nil {
		h.Logger.WarnContext(req.Ctx, "a sign-in failed", "request_id", req.ID, "error", known.Cause.Error())
	}
	return h.renderSignIn(req, known.Code.Status(), signInPage{Next: next, Problem: wording.Sentence(known.Detail)})
}

func (h handlers) signInWithKey(req *site.Request) error {
	next := req.Posted("next")
	holder, err := h.Admission.Identify(req.Ctx, strings.TrimSpace(req.Posted("key")), h.Service.SignIns.KeyHolder)
	if refused, ok := errors.AsType[*problem.Error](err); ok && refused.Code != problem.Unavailable && refused.Code != problem.RateLimited {
		return h.renderSignIn(req, refused.Code.Status(), signInPage{Next: next, KeyFault: wording.Sentence(refused.Detail)})
	} else if err != nil {
		return h.refuse(req, err, next)
	}
	if err := h.Limiter.Admit(holder.Workspace.ID, holder.ID); err != nil {
		return err
	}
	signIn, err := h.Service.SignIns.WithKey(req.Ctx, holder)
	if err != nil {
		return h.refuse(req, err, next)
	}
	return h.enter(req, signIn, next)
}

// showLink spends nothing, since mail scanners and chat previews open links.
func (h handlers) showLink(req *site.Request) error {
	token := req.Query("token")
	var holder *auth.Principal
	err := h.Admission.ForStranger(req.Ctx, func() (err error) {
		holder, err = h.Service.SignIns.LinkHolder(req.Ctx, token)
		return err
	})
	if err != nil {
		return h.refuse(req, err, "")
	}
	h.SetCookie(req, linkCookie, h.browserSecret(req), auth.LinkLifetime)
	return req.Render(http.StatusOK, "sign-in-link", site.Frame{Title: "Sign in"}, map[string]any{"Holder": holder, "Token": token})
}

// browserSecret stays the same if a link is opened in a second tab.
func (h handlers) browserSecret(req *site.Request) string {
	return cmp.Or(h.Cookie(req, linkCookie), auth.NewToken())
}

func (h handlers) signInWithLink(req *site.Request) error {
	var signIn auth.SignIn
	err := h.Admission.ForStranger(req.Ctx, func() (err error) {
		signIn, err = h.Service.SignIns.WithLink(req.Ctx, req.Posted("token"), h.browserSecret(req))
		return err
	})
	if err != nil {
		return h.refuse(req, err, "")
	}
	return h.enter(req, signIn, "")
}
