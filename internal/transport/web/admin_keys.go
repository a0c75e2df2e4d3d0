package web

import (
	"slices"
	"strconv"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

func (in *Inbox) makeKey(v *pageRequest) error {
	holder, err := in.addressedKeyholder(v)
	if err != nil {
		return err
	}
	seen, err := strconv.Atoi(v.posted("seen"))
	if err != nil {
		return problem.New(problem.InvalidParameter, "this form does not say how many keys it showed; open the page again")
	}
	key, err := in.Service.Directory.AddKey(v.ctx, v.Caller, holder.Principal, seen)
	if err != nil {
		return v.showAgain(in.renderPrincipal, err)
	}
	return v.revealKey(key, holder.Path())
}

func (v *pageRequest) revealKey(key auth.Key, back string) error {
	use := "They sign in with it, or use it on the command line as APPROVALD_KEY."
	if key.Role == auth.Agent {
		use = "The agent sends it as a bearer token. The command line reads it from APPROVALD_KEY."
	}
	return v.revealSecret(adminSecret{Title: "Copy the new key", Subject: key.Principal, Label: "Key", Secret: key.Token, Use: use, Back: back})
}

func (in *Inbox) addressedKey(v *pageRequest) (holder keyholder, key auth.Key, err error) {
	isAddressed := func(key auth.Key) bool { return key.ID == v.request.PathValue("id") }
	if holder, err = in.findKeyholder(v, func(k keyholder) bool { return slices.ContainsFunc(k.Keys, isAddressed) }); err == nil {
		key = holder.Keys[slices.IndexFunc(holder.Keys, isAddressed)]
	}
	return holder, key, err
}

func (in *Inbox) askToRevokeKey(v *pageRequest) error {
	holder, key, err := in.addressedKey(v)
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
	return v.askAdmin(adminQuestion{
		Title: "Revoke this key?", Subject: key.Hint + "… of " + holder.Name, Effects: effects, Button: "Revoke", Back: holder.Path(),
	})
}

func (in *Inbox) revokeKey(v *pageRequest) error {
	holder, key, err := in.addressedKey(v)
	if err != nil {
		return err
	}
	if err := in.Service.Directory.RevokeKey(v.ctx, v.Caller, key.ID); err != nil {
		return err
	}
	return v.adminDone(holder.Path(), "revoked")
}
