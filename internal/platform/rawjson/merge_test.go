package rawjson_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMergeReplacesOnlyTopLevelMembers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ base, over, want string }{
		{`{}`, `{}`, `{}`},
		{`{"z":1.0,"a":9007199254740993}`, `{}`, `{"z":1.0,"a":9007199254740993}`},
		{`{"z":1,"a":2}`, `{"y":3,"z":null,"b":4}`, `{"z":null,"a":2,"y":3,"b":4}`},
		{`{"to":{"name":"a","city":"b"}}`, `{"to":{"city":"c"}}`, `{"to":{"city":"c"}}`},
		{`{"a":1,"":2,"\ud83d":3}`, `{"\u0061":4,"":5,"\uD83D":6}`, `{"a":4,"":5,"\ud83d":6}`},
	} {
		if got := rawjson.Merge(parse(t, c.base), parse(t, c.over)); string(got) != c.want {
			t.Errorf("%s over %s gave %s, want %s", c.over, c.base, got, c.want)
		}
	}
}

func TestChangesIgnoreSpellingAndNameWhatWasRemoved(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		from, to, changed string
		removed           []string
	}{
		{`{"a":1.0,"b":{"x":1,"y":2}}`, `{"b":{"y":2,"x":1},"\u0061":1}`, `{}`, nil},
		{`{"n":9007199254740993}`, `{"n":9007199254740992}`, `{"n":9007199254740992}`, nil},
		{`{"a":1}`, `{"a":null,"b":null}`, `{"a":null,"b":null}`, nil},
		{`{"z":null,"k":1,"":2}`, `{"k":"1"}`, `{"k":"1"}`, []string{"z", ""}},
	} {
		changed, removed := rawjson.Changes(parse(t, c.from), parse(t, c.to))
		if string(changed) != c.changed || !slices.Equal(removed, c.removed) {
			t.Errorf("%s to %s gave %s and %q, want %s and %q", c.from, c.to, changed, removed, c.changed, c.removed)
		}
	}
}

// A framework that merges the changes must run what the reviewer saw.
func TestMergingTheChangesGivesTheEdit(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		base := rawjson.Value(jsontest.Object(t, 2)(t))
		edited, err := rawjson.Parse(rawjson.Merge(base, rawjson.Value(jsontest.Object(t, 2)(t))))
		if err != nil {
			t.Fatal(err)
		}
		changed, removed := rawjson.Changes(base, edited)
		if got := rawjson.Merge(base, changed); removed != nil || !rawjson.Equal(got, edited) {
			t.Fatalf("got %s without %q, want %s", got, removed, edited)
		}
	})
}

func TestPairsHasEachKeyOnceInAnyOrder(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		from := rawjson.Value(jsontest.Object(t, 2)(t))
		to := rawjson.Value(jsontest.Object(t, 2)(t))
		if rapid.Bool().Draw(t, "edited") {
			to = rawjson.Merge(from, to)
		}
		var keys, want []string
		for pair := range rawjson.Pairs(from, to) {
			keys = append(keys, pair.Key)
			if !slices.Equal(pair.From, from.Get(pair.Key)) || !slices.Equal(pair.To, to.Get(pair.Key)) {
				t.Fatalf("%q: got %s and %s", pair.Key, pair.From, pair.To)
			}
		}
		for key := range rawjson.Merge(from, to).Members() {
			want = append(want, key)
		}
		if !slices.Equal(keys, want) {
			t.Fatalf("got %q, want %q", keys, want)
		}
	})
}

func TestUnescapedRespellsOnlyStrings(t *testing.T) {
	t.Parallel()
	got := rawjson.Value(`{"z\u007f":[1.0,"\u00e9\"\u000a\ud800"],"a":1E2}`).Unescaped()
	if want := "{\"z\x7f\":" + `[1.0,"é\"\n\ud800"],"a":1E2}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
