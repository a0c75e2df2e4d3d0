package signin

import (
	"net/http"
	"net/url"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// enter gives the browser its new sign-in, ends any other that it had, and goes on to the next page.
func (h handlers) enter(v *site.Request, signIn auth.SignIn, next string) error {
	// It takes no turn: the visitor has just been proven, and a link that was used is spent.
	if h.Cookie(v, site.SignInCookie) != signIn.Token {
		if err := h.endSignIn(v); err != nil {
			return err
		}
	}
	h.SetCookie(v, site.SignInCookie, signIn.Token, signIn.Lifetime)
	// http.Redirect would clean the path, and so send something other than what was checked.
	v.Header().Set("Location", site.LocalPath(next))
	v.WriteHeader(http.StatusSeeOther)
	return nil
}

func (h handlers) signOut(v *site.Request) error {
	if err := h.Admission.ForHolder(v.Ctx, h.Cookie(v, site.SignInCookie), func() error { return h.endSignIn(v) }); err != nil {
		return err
	}
	h.ClearCookie(v, site.SignInCookie)
	return v.Redirect("/sign-in", url.Values{"signed-out": {"1"}})
}

func (h handlers) endSignIn(v *site.Request) error {
	if token := h.Cookie(v, site.SignInCookie); token != "" {
		return h.Service.SignIns.SignOut(v.Ctx, token)
	}
	return nil
}
