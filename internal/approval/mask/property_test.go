package mask_test

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func quote(text string) string {
	literal, _ := rawjson.Text(text).MarshalJSON()
	return string(literal)
}

// leaves lists the text of every string and number in v, and of every key if asked.
func leaves(v rawjson.Value, keys bool) []string {
	switch v.Kind() {
	case rawjson.String:
		return []string{string(v.Text())}
	case rawjson.Number:
		return []string{string(v)}
	}
	var all []string
	for key, member := range v.Members() {
		if all = append(all, leaves(member, keys)...); keys {
			all = append(all, key)
		}
	}
	for _, element := range v.Elements() {
		all = append(all, leaves(element, keys)...)
	}
	return all
}

// drawArgs draws arguments with a secret at /k, and copies of it in values, keys and JSON text.
func drawArgs(t *rapid.T) rawjson.Value {
	secret := jsontest.Any(t, 2)
	spelt := secret(t)
	return parse(t, fmt.Sprintf(`{"k":%s,"copy":[%s],"text":%s,"other":%s}`,
		spelt, secret(t), quote("see "+spelt), jsontest.Object(t, 2)(t))).
		With("in "+strings.Join(leaves(parse(t, spelt), false), " "), parse(t, "1"))
}

func TestNoLongSecretSurvivesInArgs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := drawArgs(t)
		shown := parse(t, string(secretsOf(args, "/k").Args(args, []string{"/k"})))
		numbers := slices.Collect(shown.Numbers())
		for _, secret := range leaves(args.Get("k"), false) {
			for _, leaf := range leaves(shown, true) {
				byChance := slices.Contains(numbers, leaf) && leaf != secret && len(secret) < 8
				if len(secret) >= 4 && strings.Contains(leaf, secret) && !byChance {
					t.Fatalf("%q survives in %s", secret, shown)
				}
			}
		}
	})
}

func TestEncodedCopiesVanishWhole(t *testing.T) {
	inner := func(literal string) string { return literal[1 : len(literal)-1] }
	encodings := []func(string) string{
		func(text string) string { return inner(quote(text)) },
		func(text string) string { return strings.ReplaceAll(inner(quote(text)), "'", `\'`) },
		url.PathEscape,
	}
	rapid.Check(t, func(t *rapid.T) {
		text := jsontest.Text(t)
		literal := `"Q` + inner(text(t)) + `XYZ"`
		copied := "Q" + inner(text(t)) + "XYZ"
		for _, pick := range rapid.SliceOfN(rapid.IntRange(0, len(encodings)-1), 0, 3).Draw(t, "encodings") {
			copied = encodings[pick](copied)
		}
		if got := secretsOf(parse(t, literal), "").Text("<" + copied + ">"); got != masks("<█>") {
			t.Fatalf("%s in %q gives %q", literal, copied, got)
		}
	})
}

func TestTextAgreesWithPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[xy]{0,40}`).Draw(t, "text")
		var secrets mask.Secrets
		covered := []byte(text)
		for _, secret := range rapid.SliceOfN(rapid.StringMatching(`[xy]{4,9}`), 1, 30).Draw(t, "secrets") {
			secrets.Add(parse(t, quote(secret)), []string{""})
			for at := range len(text) {
				if strings.HasPrefix(text[at:], secret) {
					copy(covered[at:], strings.Repeat("#", len(secret)))
				}
			}
		}
		if got, want := secrets.Text(text), regexp.MustCompile(`#+`).ReplaceAllString(string(covered), mask.Mask); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestRestoreUndoesArgs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		args := drawArgs(t)
		pointers := rapid.SliceOfN(rapid.SampledFrom([]string{"/k", "/k/*", "/other/*/*", "/*/0", ""}), 1, 2).Draw(t, "pointers")
		shown := parse(t, string(secretsOf(args, pointers...).Args(args, pointers)))
		for _, edited := range []rawjson.Value{shown, shown.Canonical()} {
			if got, faults := restore(edited, args, pointers...); string(got) != string(args) || faults != nil {
				t.Fatalf("got %s with faults %v, want %s", got, faults, args)
			}
		}
		if shown.Get("other") == nil {
			return
		}
		added := parse(t, "["+jsontest.Any(t, 2)(t)+`,"new"]`)
		got, faults := restore(shown.With("other", added), args, pointers...)
		if want := args.With("other", added); string(got) != string(want) || faults != nil {
			t.Fatalf("got %s with faults %v, want %s", got, faults, want)
		}
	})
}

// Elements are dropped, repeated and reordered. Whenever that shows in the edit, each one must
// come back with its own secret, or the edit must be refused.
func TestElementsNeverSwapSecrets(t *testing.T) {
	array := func(t *rapid.T, elements []string) rawjson.Value {
		return parse(t, "["+strings.Join(elements, ",")+"]")
	}
	rapid.Check(t, func(t *rapid.T) {
		var current, shown, edited, want []string
		for i, to := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 5).Draw(t, "recipients") {
			current = append(current, fmt.Sprintf(`{"to":%d,"k":"secret%d"}`, to, i))
			shown = append(shown, fmt.Sprintf(`{"to":%d,"k":"█"}`, to))
		}
		for _, pick := range rapid.SliceOfN(rapid.IntRange(0, len(current)-1), 0, 5).Draw(t, "picks") {
			edited, want = append(edited, shown[pick]), append(want, current[pick])
		}
		got, faults := restore(array(t, edited), array(t, current), "/*/k")
		if faults == nil && !slices.Equal(edited, shown) && string(got) != string(array(t, want)) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestAcceptedEditsHoldNoMask(t *testing.T) {
	var document func(t *rapid.T, depth int, words ...string) string
	document = func(t *rapid.T, depth int, words ...string) string {
		word := rapid.SampledFrom(words)
		switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
		case depth == 0 || kind == 3:
			return quote(word.Draw(t, "word"))
		case kind == 0:
			return "[" + document(t, depth-1, words...) + "," + document(t, depth-1, words...) + "]"
		}
		return `{"k":` + document(t, depth-1, words...) + "," + quote(word.Draw(t, "key")) + ":" + document(t, depth-1, words...) + "}"
	}
	rapid.Check(t, func(t *rapid.T) {
		current := parse(t, document(t, 2, "hunter2", "a hunter2", "b"))
		got, faults := restore(parse(t, document(t, 2, "█", "a █", "b", "hunter2")), current, "/k", "/0")
		if faults == nil && strings.Contains(string(parse(t, string(got))), mask.Mask) {
			t.Fatalf("got %s from %s", got, current)
		}
	})
}
