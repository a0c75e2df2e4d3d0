package signin

import (
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// enter gives the browser its new sign-in, ends any other that it had, and goes on to the next page.
func (h handlers) enter(req *site.Request, signIn auth.SignIn, next string) error {
	// It takes no slot: the visitor has just been proven, and a link that was used is spent.
	if h.Cookie(req, site.SignInCookie) != signIn.Token {
		if err := h.endSignIn(req); err != nil {
			return err
		}
	}
	h.SetCookie(req, site.SignInCookie, signIn.Token, signIn.Lifetime)
	// http.Redirect would clean the path, and so send something other than what was checked.
	req.Header().Set("Location", site.LocalPath(next))
	req.WriteHeader(http.StatusSeeOther)
	return nil
}

func (h handlers) signOut(req *site.Request) error {
	if err := h.Admission.ForHolder(req.Ctx, h.Cookie(req, site.SignInCookie), func() error { return h.endSignIn(req) }); err != nil {
		return err
	}
	h.ClearCookie(req, site.SignInCookie)
	return req.Redirect("/sign-in", url.Values{"signed-out": {"1"}})
}

func (h handlers) endSignIn(req *site.Request) error {
	if token := h.Cookie(req, site.SignInCookie); token != "" {
		return h.Service.SignIns.SignOut(req.Ctx, token)
	}
	return nil
}
