package approval

import (
	"net/mail"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/ids"
)

// Person is somebody who decides. Two principals can be one Person, as when they share an email, and they
// then have one vote between them.
type Person struct {
	Name  string
	Email string
	// Groups are folded.
	Groups []string
}

// IsAmong reports membership of any of the groups. No groups means everybody.
func (p Person) IsAmong(groups []string) bool {
	return len(groups) == 0 || slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(p.Groups, group) })
}

// isSame takes two principals with one email, or one named after the other's, for one person.
func (p Person) isSame(other Person) bool { return p.Is(other.Name) || p.Is(other.Email) }

// Is reports whether who names this person, by name, by email or as "Name <email>".
func (p Person) Is(who string) bool {
	if who == "" {
		return false
	}
	return p.answersTo(spellingsOf(who))
}

func (p Person) answersTo(spellings []string) bool {
	return slices.Contains(spellings, ids.Fold(p.Name)) || slices.Contains(spellings, ids.Fold(p.Email))
}

// spellingsOf lists the folded names and emails that who may stand for.
func spellingsOf(who string) []string {
	spellings := []string{ids.Fold(who)}
	if address, err := mail.ParseAddress(who); err == nil {
		spellings = append(spellings, ids.Fold(address.Address), ids.Fold(address.Name))
	}
	return slices.DeleteFunc(spellings, func(spelling string) bool {
		return spelling == "" || strings.ContainsRune(spelling, 0) || !utf8.ValidString(spelling) // An encoded display name can hold any byte.
	})
}

// CountPeople says how many of a quorum these principals could make up.
func CountPeople(principals []Person, quorum int) int {
	var people []Person
	for _, principal := range principals {
		if len(people) < quorum && !slices.ContainsFunc(people, principal.isSame) {
			people = append(people, principal)
		}
	}
	return len(people)
}
