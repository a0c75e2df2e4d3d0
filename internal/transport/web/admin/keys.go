package admin

import (
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

func (h handlers) makeKey(req *site.Request) error {
	holder, err := h.addressedKeyholder(req)
	if err != nil {
		return err
	}
	seen, err := strconv.Atoi(req.Posted("seen"))
	if err != nil {
		return problem.New(problem.InvalidParameter, "this form does not say how many keys it showed; open the page again")
	}
	key, err := h.Service.Directory.AddKey(req.Ctx, req.Caller, holder.Principal, seen)
	if err != nil {
		return showAgain(req, h.renderPrincipal, err)
	}
	return revealKey(req, key, holder.Path())
}

func revealKey(req *site.Request, key auth.Key, back string) error {
	use := "They sign in with it, or use it on the command line as APPROVALD_KEY."
	if key.Role == auth.Agent {
		use = "The agent sends it as a bearer token. The command line reads it from APPROVALD_KEY."
	}
	return revealSecret(req, secretPage{Title: "Copy the new key", Subject: key.Principal, Label: "Key", Secret: key.Token, Use: use, Back: back})
}

func (h handlers) addressedKey(req *site.Request) (holder keyholder, key auth.Key, err error) {
	isAddressed := func(key auth.Key) bool { return key.ID == req.HTTP.PathValue("id") }
	if holder, err = h.findKeyholder(req, func(k keyholder) bool { return slices.ContainsFunc(k.Keys, isAddressed) }); err == nil {
		key = holder.Keys[slices.IndexFunc(holder.Keys, isAddressed)]
	}
	return holder, key, err
}

func (h handlers) askToRevokeKey(req *site.Request) error {
	holder, key, err := h.addressedKey(req)
	if err != nil {
		return err
	}
	effects := []string{"It stops working within 2 seconds, and any sign-in made with it ends. This cannot be undone."}
	if key.ID == req.Caller.KeyID {
		effects = append(effects, "You signed in with this key, so you will be signed out.")
	}
	if holder.Working == 1 && key.RevokedAt == nil {
		effects = append(effects, "It is their only key. To replace it with no gap, make the new one first.")
	}
	return confirm(req, confirmation{
		Title: "Revoke this key?", Subject: key.Hint + "… of " + holder.Name, Effects: effects, Button: "Revoke", Back: holder.Path(),
	})
}

func (h handlers) revokeKey(req *site.Request) error {
	holder, key, err := h.addressedKey(req)
	if err != nil {
		return err
	}
	if err := h.Service.Directory.RevokeKey(req.Ctx, req.Caller, key.ID); err != nil {
		return err
	}
	return redirectDone(req, holder.Path(), "revoked")
}
