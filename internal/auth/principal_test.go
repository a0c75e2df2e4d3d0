package auth_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

func TestEachRoleMayDoExactlyItsPart(t *testing.T) {
	t.Parallel()
	everything := []auth.Permission{auth.Ask, auth.Read, auth.Decide, auth.Cancel, auth.Claim, auth.ReadEvents, auth.Manage, "unknown"}
	for role, may := range map[auth.Role][]auth.Permission{
		auth.Agent:    {auth.Ask, auth.Read, auth.Cancel, auth.Claim},
		auth.Reviewer: {auth.Read, auth.Decide, auth.Cancel},
		auth.Viewer:   {auth.Read, auth.ReadEvents},
		auth.Admin:    {auth.Read, auth.Decide, auth.Cancel, auth.ReadEvents, auth.Manage},
		"":            nil,
	} {
		for _, permission := range everything {
			err := auth.Caller{Principal: auth.Principal{Role: role}}.Require(permission)
			if problem.Is(err, problem.Forbidden) == slices.Contains(may, permission) {
				t.Errorf("%q to %s: got %v", role, permission, err)
			}
		}
	}
}

func TestValidatePointsAtTheBadField(t *testing.T) {
	t.Parallel()
	for principal, want := range map[*auth.Principal]string{
		{Name: "Dana Ng", Role: auth.Admin, Email: "dana+ops@example.com"}: "",
		{Name: strings.Repeat("x", 512), Role: auth.Agent, Owner: "dana"}:  "",
		{Name: strings.Repeat("x", 513), Role: auth.Agent}:                 "/name",
		{Name: "", Role: auth.Agent}:                                       "/name",
		{Name: "bot\u00a0", Role: auth.Agent}:                              "/name",
		{Name: "\xff", Role: auth.Agent}:                                   "/name",
		{Name: "bot", Role: "Agent"}:                                       "/role",
		{Name: "dana", Role: auth.Admin, Email: "Dana <d@example.com>"}:    "/email",
		{Name: "bot", Role: auth.Agent, Owner: "a\nb"}:                     "/owner",
		{Name: "RuLe:small", Role: auth.Reviewer}:                          "/name",
		{Name: "rules", Role: auth.Reviewer, Groups: []string{" Ops "}}:    "",
		{Name: "dana", Role: auth.Reviewer, Groups: []string{"ops", " "}}:  "/groups/1",
		{Name: "dana", Role: auth.Reviewer, Groups: []string{"\xff"}}:      "/groups/0",
		// It would look set, and keep nobody from deciding.
		{Name: "bot", Role: auth.Agent, Owner: " "}: "/owner",
	} {
		got := ""
		if fault, ok := errors.AsType[*problem.Error](principal.Validate()); ok {
			got = fault.Fields[0].Pointer
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", principal, got, want)
		}
	}
}

func TestNewKeysAreDistinctAndTheirHintsGiveLittleAway(t *testing.T) {
	t.Parallel()
	key, other := auth.NewKey(), auth.NewKey()
	if key.ID == other.ID || auth.HashToken(key.Token) == auth.HashToken(other.Token) {
		t.Errorf("%+v and %+v", key, other)
	}
	if hidden, ok := strings.CutPrefix(key.Token, key.Hint); !ok || len(hidden) < 32 || !strings.HasPrefix(key.Hint, "apk_") {
		t.Errorf("got %+v", key)
	}
}
