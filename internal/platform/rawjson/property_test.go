package rawjson_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

type fraction string

// meaning is the oracle: what encoding/json reads, with numbers made exact by big.Rat.
func meaning(t *rapid.T, document []byte) any {
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return exact(value)
}

func exact(value any) any {
	switch value := value.(type) {
	case json.Number:
		number, _ := new(big.Rat).SetString(string(value))
		return fraction(number.String())
	case []any:
		for i := range value {
			value[i] = exact(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = exact(value[key])
		}
	}
	return value
}

func TestParseUndoesIndentingAndNothingElse(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		document := jsontest.Object(t, 4)(t)
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(document), "\r", "\t "); err != nil {
			t.Fatal(err)
		}
		if got := parse(t, indented.String()); string(got) != document {
			t.Fatalf("%s came back as %s", document, got)
		}
	})
}

func TestEverySpellingHasOneCanonicalForm(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value := jsontest.Object(t, 4)
		one, other := parse(t, value(t)).Canonical(), parse(t, value(t)).Canonical()
		if again := parse(t, string(one)).Canonical(); !bytes.Equal(one, other) || !bytes.Equal(one, again) {
			t.Fatalf("got %s, %s and %s", one, other, again)
		}
	})
}

func TestCanonicalFormKeepsTheMeaning(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value := parse(t, jsontest.Object(t, 4)(t))
		canonical := value.Canonical()
		if hasKeysThatGoConfuses(value) {
			return
		}
		if !reflect.DeepEqual(meaning(t, value), meaning(t, canonical)) {
			t.Fatalf("%s became %s", value, canonical)
		}
	})
}

// encoding/json reads every lone surrogate as U+FFFD, and then the order of keys decides.
func hasKeysThatGoConfuses(value rawjson.Value) bool {
	var inGo map[string]json.RawMessage
	_ = json.Unmarshal(value, &inGo) // Other kinds have no keys.
	count, nested := 0, false
	for _, member := range value.Members() {
		count, nested = count+1, nested || hasKeysThatGoConfuses(member)
	}
	for _, element := range value.Elements() {
		nested = nested || hasKeysThatGoConfuses(element)
	}
	return nested || count != len(inGo)
}

func TestNumbersAreEqualExactlyWhenTheirFractionsAre(t *testing.T) {
	t.Parallel()
	// So few digits make equal pairs common.
	literals := rapid.SliceOfN(rapid.StringMatching(`-?(0|1[01]{0,2})(\.[01]{1,3})?([eE][+-]?0?[0-3])?`), 20, 20)
	rapid.Check(t, func(t *rapid.T) {
		drawn := literals.Draw(t, "literals")
		for _, a := range drawn {
			for _, b := range drawn {
				if want := meaning(t, []byte(a)) == meaning(t, []byte(b)); rawjson.Equal(parse(t, a), parse(t, b)) != want {
					t.Fatalf("%s and %s: want equal to be %t", a, b, want)
				}
			}
		}
	})
}

func TestExponentsOfAnyLengthAreExact(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		exponent := rapid.StringMatching(`[+-]?0{0,20}[19](9{15,22}|0{15,22})[0-9]`).Draw(t, "exponent")
		zeros := rapid.IntRange(0, 120).Draw(t, "zeros")
		for mantissa, shift := range map[string]int{"7" + strings.Repeat("0", zeros): zeros, "0." + strings.Repeat("0", zeros) + "7": -zeros - 1} {
			sum, _ := new(big.Int).SetString(exponent, 10)
			want := "7e" + sum.Add(sum, big.NewInt(int64(shift))).String()
			if got := parse(t, mantissa+"e"+exponent).Canonical(); string(got) != want {
				t.Fatalf("%se%s gave %s, want %s", mantissa, exponent, got, want)
			}
		}
	})
}

func TestTextSurvivesStorage(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		literal := parse(t, jsontest.Text(t)(t))
		stored, err := rawjson.Marshal(literal.Text())
		var back rawjson.Text
		if err != nil || json.Unmarshal(stored, &back) != nil || back != literal.Text() || meaning(t, stored) != meaning(t, literal) {
			t.Fatalf("%s was stored as %s and read as %q: %v", literal, stored, back, err)
		}
	})
}

func TestParseAcceptsNoDamagedDocumentThatGoRefuses(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		document := jsontest.Object(t, 3)(t)
		damage := rapid.SampledFrom([]string{"", `"`, `\`, "]", "}", ",", "\x00", "\xff", "0"}).Draw(t, "damage")
		for at := range len(document) {
			damaged := []byte(document[:at] + damage + document[at+1:])
			if value, err := rawjson.Parse(damaged); err == nil && (!json.Valid(damaged) || !json.Valid(value.Canonical())) {
				t.Fatalf("accepted %q", damaged)
			}
		}
	})
}
