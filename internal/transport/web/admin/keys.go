package admin

import (
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

func (h handlers) makeKey(v *site.Request) error {
	holder, err := h.addressedKeyholder(v)
	if err != nil {
		return err
	}
	seen, err := strconv.Atoi(v.Posted("seen"))
	if err != nil {
		return problem.New(problem.InvalidParameter, "this form does not say how many keys it showed; open the page again")
	}
	key, err := h.Service.Directory.AddKey(v.Ctx, v.Caller, holder.Principal, seen)
	if err != nil {
		return showAgain(v, h.renderPrincipal, err)
	}
	return revealKey(v, key, holder.Path())
}

func revealKey(v *site.Request, key auth.Key, back string) error {
	use := "They sign in with it, or use it on the command line as APPROVALD_KEY."
	if key.Role == auth.Agent {
		use = "The agent sends it as a bearer token. The command line reads it from APPROVALD_KEY."
	}
	return revealSecret(v, secretPage{Title: "Copy the new key", Subject: key.Principal, Label: "Key", Secret: key.Token, Use: use, Back: back})
}

func (h handlers) addressedKey(v *site.Request) (holder keyholder, key auth.Key, err error) {
	isAddressed := func(key auth.Key) bool { return key.ID == v.HTTP.PathValue("id") }
	if holder, err = h.findKeyholder(v, func(k keyholder) bool { return slices.ContainsFunc(k.Keys, isAddressed) }); err == nil {
		key = holder.Keys[slices.IndexFunc(holder.Keys, isAddressed)]
	}
	return holder, key, err
}

func (h handlers) askToRevokeKey(v *site.Request) error {
	holder, key, err := h.addressedKey(v)
	if err != nil {
		return err
	}
	effects := []string{"It stops working within 2 seconds, and any sign-in made with it ends. This cannot be undone."}
	if key.ID == v.Caller.KeyID {
		effects = append(effects, "You signed in with this key, so you will be signed out.")
	}
	if holder.Working == 1 && key.RevokedAt == nil {
		effects = append(effects, "It is their only key. To replace it with no gap, make the new one first.")
	}
	return confirm(v, confirmation{
		Title: "Revoke this key?", Subject: key.Hint + "… of " + holder.Name, Effects: effects, Button: "Revoke", Back: holder.Path(),
	})
}

func (h handlers) revokeKey(v *site.Request) error {
	holder, key, err := h.addressedKey(v)
	if err != nil {
		return err
	}
	if err := h.Service.Directory.RevokeKey(v.Ctx, v.Caller, key.ID); err != nil {
		return err
	}
	return redirectDone(v, holder.Path(), "revoked")
}
