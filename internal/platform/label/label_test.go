package label_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

func TestWhereAKeyEnds(t *testing.T) {
	for _, c := range []struct {
		text       string
		api, typed label.Selector
	}{
		{`team:red`, label.Of("team", "red"), label.Of("team", "red")},
		{`a:b:c`, label.Selector{Pair: "a:b:c"}, label.Selector{Pair: "a:b:c"}},
		{`a:b=c`, label.Of("a", "b=c"), label.Of("a:b", "c")},
		{`url=https://x/?q=1`, label.Of("url=https", "//x/?q=1"), label.Of("url", "https://x/?q=1")},
		{`"a:b":c`, label.Of("a:b", "c"), label.Of("a:b", "c")},
		{`"a=b":c:d`, label.Of("a=b", "c:d"), label.Of("a=b", "c:d")},
		{`"a:b`, label.Of(`"a`, "b"), label.Of(`"a`, "b")},
	} {
		if api, typed := label.Parse(c.text), label.ParseTyped(c.text); api != c.api || typed != c.typed {
			t.Errorf("%s is %#v in the API and %#v when typed", c.text, api, typed)
		}
	}
}

func TestEachLabelHasASpellingOfItsOwn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.StringMatching(`[a:="\\é]{1,5}`).Draw(t, "key")
		value := rapid.StringMatching(`[a:="\\é]{0,5}`).Draw(t, "value")
		want := label.Of(key, value)
		if got := label.Parse(want.String()); got != want || got.Ambiguous() {
			t.Fatalf("%s is read as %#v", want, got)
		}
	})
}
