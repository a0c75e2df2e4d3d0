package jsontest

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strings"
	"testing"
)

// Seeds are awkward documents for a fuzz target to start from. Some are not JSON.
func Seeds() []string {
	return []string{
		`{"order_id":"A-1001","amount_cents":4200,"lines":[{"sku":"é注","n":1.0}],"paid":true,"note":null}`,
		`[9007199254740993,-0.0e-5,1E+400,12.50,1e99999999999999999999,100e-2]`,
		`{"\u0061":"\ud83e\uddfe \ud800 \u0000 \u202e \"\\\/\b\f\n\r\t","a/b~":{},"":[[],""]}`,
		"\uFEFF { \"a\" :\r\n\t[ 1 , 2 ] } ", "\xFF\xFE[\x001\x00]\x00", `{"a":1,"\u0061":2}`, `{"a":`, `"text"`,
		strings.Repeat("[", 128) + strings.Repeat("]", 128),
	}
}

// exactNumber is a JSON number in a form that is equal for equal values.
type exactNumber string

// Decode reads a document with encoding/json, as a reference. Two results are deeply equal if the
// documents are. It reports false for what that would mend or be slow on: surrogates, and large exponents.
func Decode(t testing.TB, document []byte) (tree any, exact bool) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		t.Fatalf("encoding/json refuses %q: %v", document, err)
	}
	exact = !bytes.Contains(bytes.ToLower(document), []byte(`\ud`))
	return withExactNumbers(tree, &exact), exact
}

func withExactNumbers(tree any, exact *bool) any {
	switch tree := tree.(type) {
	case map[string]any:
		for key, member := range tree {
			tree[key] = withExactNumbers(member, exact)
		}
	case []any:
		for i, element := range tree {
			tree[i] = withExactNumbers(element, exact)
		}
	case json.Number:
		if _, exponent, _ := strings.Cut(strings.ToLower(string(tree)), "e"); len(exponent) > 4 {
			*exact = false
			return nil
		}
		value, _ := new(big.Rat).SetString(string(tree))
		return exactNumber(value.String())
	}
	return tree
}
