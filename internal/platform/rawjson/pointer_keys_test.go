package rawjson

import (
	"slices"
	"testing"
)

func TestPointerKeysUndoesPointer(t *testing.T) {
	for _, keys := range [][]string{{}, {""}, {"a", "0"}, {"a/b", "~", "~1", "~0/"}} {
		if got := PointerKeys(Pointer("", keys...)); !slices.Equal(got, keys) {
			t.Errorf("got %q, want %q", got, keys)
		}
	}
}
