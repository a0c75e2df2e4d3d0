package rawjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func FuzzParseAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range jsontest.Seeds() {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		value, err := rawjson.Parse(document)
		_, duplicate := errors.AsType[*rawjson.DuplicateKeyError](err)
		var compact bytes.Buffer
		plainJSON := utf8.Valid(document) && json.Compact(&compact, document) == nil
		switch {
		case err != nil && plainJSON && !duplicate && !errors.Is(err, rawjson.ErrTooDeep):
			t.Fatalf("refused JSON: %v", err)
		case err != nil:
			return
		case plainJSON && !bytes.Equal(value, compact.Bytes()), !json.Valid(value), !utf8.Valid(value):
			t.Fatalf("it became %q", value)
		}
		want, exact := jsontest.Decode(t, value)
		if got, _ := jsontest.Decode(t, rebuild(value)); exact && (!reflect.DeepEqual(got, want) || countKeys(want) != countMembers(value)) {
			t.Fatalf("it was read as %s", rebuild(value))
		}
	})
}

// rebuild writes a value from what its accessors say.
func rebuild(value rawjson.Value) []byte {
	var parts [][]byte
	for key, member := range value.Members() {
		quoted, _ := json.Marshal(key)
		parts = append(parts, slices.Concat(quoted, []byte(":"), rebuild(member)))
	}
	for _, element := range value.Elements() {
		parts = append(parts, rebuild(element))
	}
	switch value.Kind() {
	case rawjson.Object, rawjson.Array:
		return slices.Concat(value[:1], bytes.Join(parts, []byte(",")), value[len(value)-1:])
	case rawjson.String:
		quoted, _ := value.Text().MarshalJSON()
		return quoted
	}
	return value
}

// countKeys is less than countMembers if a duplicate got through.
func countKeys(tree any) (count int) {
	object, _ := tree.(map[string]any)
	for _, member := range object {
		count += 1 + countKeys(member)
	}
	array, _ := tree.([]any)
	for _, element := range array {
		count += countKeys(element)
	}
	return count
}

func countMembers(value rawjson.Value) (count int) {
	for _, member := range value.Members() {
		count += 1 + countMembers(member)
	}
	for _, element := range value.Elements() {
		count += countMembers(element)
	}
	return count
}

func FuzzCanonicalFormsAreEqualExactlyForEqualValues(f *testing.F) {
	for _, seed := range jsontest.Seeds() {
		f.Add(seed, `{"b":10,"a":"\u0041"}`)
	}
	f.Add(`{"a":"A","b":1e1}`, `{"b":10,"a":"\u0041"}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		a, errA := rawjson.Parse([]byte(first))
		b, errB := rawjson.Parse([]byte(second))
		if errA != nil || errB != nil {
			return
		}
		canonical, err := rawjson.Parse(a.Canonical())
		if err != nil || !bytes.Equal(canonical.Canonical(), canonical) {
			t.Fatalf("%s is not its own canonical form: %v", canonical, err)
		}
		treeA, exactA := jsontest.Decode(t, a)
		treeB, exactB := jsontest.Decode(t, b)
		if tree, exact := jsontest.Decode(t, canonical); exactA && exact && !reflect.DeepEqual(tree, treeA) {
			t.Fatalf("%s is another value", canonical)
		}
		if exactA && exactB && rawjson.Equal(a, b) != reflect.DeepEqual(treeA, treeB) {
			t.Fatalf("Equal says %v", rawjson.Equal(a, b))
		}
		if a.Kind() == rawjson.Object && b.Kind() == rawjson.Object {
			if changed, removed := rawjson.Changes(a, b); removed == nil && !rawjson.Equal(rawjson.Merge(a, changed), b) {
				t.Fatalf("the changes %s do not lead from one to the other", changed)
			}
		}
	})
}

func FuzzIntAgreesWithExactArithmetic(f *testing.F) {
	for _, seed := range []string{"60", "6e1", "0.6E+2", "-9223372036854775808", "9223372036854775808", "1.5", "-0.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, literal string) {
		value, err := rawjson.Parse([]byte(literal))
		if _, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e"); err != nil || value.Kind() != rawjson.Number || len(exponent) > 4 {
			return
		}
		want, _ := new(big.Rat).SetString(string(value))
		if got, whole := value.Int(); whole != (want.IsInt() && want.Num().IsInt64()) || whole && got != want.Num().Int64() {
			t.Fatalf("got %d, %v", got, whole)
		}
	})
}
