package display_test

import (
	"bytes"
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestPartsAddUpToTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value, _ := rawjson.Parse([]byte(jsontest.Any(t, 4)(t)))
		var stored, editable bytes.Buffer
		hidden := false
		for _, part := range display.Split(value, rapid.IntRange(0, 40).Draw(t, "size")) {
			stored.Write(part.Source())
			_ = part.WriteSource(&editable)
			hidden = hidden || part.HasHidden()
		}
		edited, err := rawjson.Parse(editable.Bytes())
		if !bytes.Equal(stored.Bytes(), value) || err != nil || !rawjson.Equal(edited, value) {
			t.Fatalf("%s became %s and %s: %v", value, &stored, &editable, err)
		}
		if !hidden && display.JSON(value).HasHidden() {
			t.Fatalf("the parts of %s do not show what is hidden", value)
		}
	})
}

func TestPartsShowWhatTheWholeDoesWhereverTheyAreCut(t *testing.T) {
	value := rawjson.Value(`{"a,":[{},[],1e5,"x\\\"]\n\u00e9é\uD83D\udc69\ud800\u202e"],"":{"b":null}}`)
	var indented bytes.Buffer
	if err := json.Indent(&indented, value, "", "  "); err != nil {
		t.Fatal(err)
	}
	for size := range len(value) {
		var shown, source strings.Builder
		for _, part := range display.Split(value, size) {
			shown.WriteString(part.JSON().String())
			_ = part.WriteSource(&source)
		}
		if shown.String() != display.JSON(value).String() || source.String() != indented.String() {
			t.Errorf("in parts of %d: got %s and %s", size, &shown, &source)
		}
	}
}

func TestAStreamHoldsLittleAndStopsWhenAsked(t *testing.T) {
	for name, document := range map[string]string{
		"deep":   strings.Repeat("[", 100) + strings.Repeat("0,", 100_000) + "0" + strings.Repeat("]", 100),
		"hidden": `"` + strings.Repeat("\x7f", 200_000) + `"`,
	} {
		stream := display.StreamJSON([]byte(document))
		for segment := range stream {
			if len(segment.Text) > 5000 {
				t.Fatalf("%s: a segment has %d bytes", name, len(segment.Text))
			}
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, more := stream.Start(100)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !more || allocated > 2*uint64(len(document)) {
			t.Errorf("%s: its start took %d bytes, and more is %v", name, allocated, more)
		}
	}
}

func TestShareKeepsSmallThingsWhole(t *testing.T) {
	for _, c := range []struct {
		sizes []int
		want  int
	}{{[]int{1000, 10, 1000, 10}, 40}, {[]int{90, 10}, 90}, {[]int{91, 10}, 90}, {nil, 100}} {
		if got := display.Share(100, c.sizes); got != c.want {
			t.Errorf("%v: got %d, want %d", c.sizes, got, c.want)
		}
	}
}

func TestAPartNeverEndsInsideANumberThatFits(t *testing.T) {
	value := rawjson.Value(`{"` + strings.Repeat("k", 40) + `":1000000,"` + strings.Repeat("l", 40) + `":false}`)
	for size := len("1000000"); size < len(value); size++ {
		var whole int
		for _, part := range display.Split(value, size) {
			whole += strings.Count(string(part.Source()), "1000000") + strings.Count(string(part.Source()), "false")
		}
		if whole != 2 {
			t.Errorf("parts of %d cut a number or a word", size)
		}
	}
}

func TestUndoEscapesLeavesEveryOtherSpelling(t *testing.T) {
	value := rawjson.Value(`["\u00e9\/\\u202e\u200b\ud800\n` + "\u202e\x7f\U000E0041" + `"]`)
	if got := display.UndoEscapes(string(display.EscapeJSON(value)), value); !bytes.Equal(got, value) {
		t.Errorf("got %+q", got)
	}
}
