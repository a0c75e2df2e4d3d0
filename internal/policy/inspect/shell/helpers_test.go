package shell

import (
	"errors"
	"testing"

	"github.com/approvald/approvald/internal/policy/inspect"
)

type verdict string

const (
	isTrue    verdict = "true"
	isFalse   verdict = "false"
	isUnclear verdict = "unclear"
)

type question func(*Script, Prefixes) (bool, error)

func mustPrefixes(t testing.TB, entries ...string) Prefixes {
	t.Helper()
	prefixes, err := NewPrefixes(entries)
	if err != nil {
		t.Fatal(err)
	}
	return prefixes
}

func ask(t testing.TB, q question, text string, prefixes Prefixes) verdict {
	t.Helper()
	script, err := Parse(text)
	if err != nil {
		return verdictOf(t, false, err)
	}
	result, err := q(script, prefixes)
	return verdictOf(t, result, err)
}

func verdictOf(t testing.TB, result bool, err error) verdict {
	t.Helper()
	switch {
	case err == nil && result:
		return isTrue
	case err == nil:
		return isFalse
	}
	if _, ok := errors.AsType[inspect.Unclear](err); !ok || result {
		t.Fatalf("got %v and %#v, want false and an Unclear", result, err)
	}
	return isUnclear
}

func expect(t *testing.T, q question, prefixes Prefixes, want verdict, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got := ask(t, q, text, prefixes); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}
