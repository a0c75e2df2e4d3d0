package oidc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// A person has one role, so the first of these that their claims give wins.
var rolesByRank = []auth.Role{auth.Admin, auth.Reviewer, auth.Viewer}

// Mapping turns the values of one claim into a role and groups. Values are compared exactly.
type Mapping struct {
	Claim         string
	Roles, Groups Pairs
}

// Pairs lists what each claim value gives.
type Pairs map[string][]string

// ParseRoles reads entries of the form VALUE=ROLE.
func ParseRoles(entries []string) (Pairs, error) {
	return parsePairs(entries, "ROLE", func(role string) error {
		if !slices.Contains(rolesByRank, auth.Role(role)) {
			return fmt.Errorf("%q is not a person's role; use admin, reviewer or viewer", role)
		}
		return nil
	})
}

// ParseGroups reads entries of the form VALUE=GROUP.
func ParseGroups(entries []string) (Pairs, error) {
	return parsePairs(entries, "GROUP", func(group string) error {
		if err := cmp.Or(ids.CheckName(group), ids.CheckName(ids.Fold(group))); err != nil {
			return fmt.Errorf("a group's name %w", err)
		}
		return nil
	})
}

// parsePairs splits at the last =, since a value can be a directory name such as cn=ops.
func parsePairs(entries []string, kind string, check func(string) error) (Pairs, error) {
	pairs := Pairs{}
	for _, entry := range entries {
		at := strings.LastIndex(entry, "=")
		value := strings.TrimSpace(entry[:max(at, 0)])
		if value == "" {
			return nil, fmt.Errorf("%q is not of the form VALUE=%s", entry, kind)
		}
		gives := strings.TrimSpace(entry[at+1:])
		if err := check(gives); err != nil {
			return nil, err
		}
		pairs[value] = append(pairs[value], gives)
	}
	return pairs, nil
}

func (p Pairs) givenBy(values []string) (given []string) {
	for _, value := range values {
		given = append(given, p[value]...)
	}
	return given
}

func (m Mapping) identity(issuer, subject string, stated claims) auth.Identity {
	values := stated.values(m.Claim)
	id := auth.Identity{Issuer: issuer, Subject: subject, Email: stated.verifiedEmail(), Groups: auth.FoldGroups(m.Groups.givenBy(values))}
	roles := m.Roles.givenBy(values)
	if best := slices.IndexFunc(rolesByRank, func(role auth.Role) bool { return slices.Contains(roles, string(role)) }); best >= 0 {
		id.Role = rolesByRank[best]
	}
	return id
}

// findsAllIn reports whether an ID token is enough. Some providers keep these claims for user info.
func (m Mapping) findsAllIn(stated claims) bool {
	return stated.speaksOfEmail() && (len(m.Roles)+len(m.Groups) == 0 || stated.find(m.Claim) != nil)
}

// claims is an ID token's payload, or user info.
type claims map[string]any

// find takes a name whole before it takes it as a path, since some names are URLs.
func (c claims) find(name string) any {
	if value, found := c[name]; found {
		return value
	}
	outer, rest, _ := strings.Cut(name, ".")
	if inner, ok := c[outer].(map[string]any); ok {
		return claims(inner).find(rest)
	}
	return nil
}

func (c claims) values(name string) (values []string) {
	list, ok := c.find(name).([]any)
	if !ok {
		list = []any{c.find(name)}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			values = append(values, text)
		}
	}
	return values
}

func (c claims) speaksOfEmail() bool { return c["email"] != nil && c["email_verified"] != nil }

// verifiedEmail also takes the string "true", which some providers send.
func (c claims) verifiedEmail() string {
	if verified := c["email_verified"]; verified != true && verified != "true" {
		return ""
	}
	email, _ := c["email"].(string)
	return email
}

// filledFrom adds what the claims lack. An email and the word that it is verified stay together.
func (c claims) filledFrom(more claims) claims {
	filled := maps.Clone(more)
	maps.Copy(filled, c)
	if !c.speaksOfEmail() && c["email_verified"] != false {
		filled["email"] = more["email"]
		filled["email_verified"] = more["email_verified"]
	}
	return filled
}

func isSubject(subject string) bool {
	return len(subject) <= maxSubjectBytes && ids.CheckName(subject) == nil
}
