package upstream

import (
	"slices"
	"strings"
	"testing"
)

func FuzzEventsRoundTrip(f *testing.F) {
	f.Add(`{"method":"ping"}`, "[1,\n2]", true)
	f.Add("", " data: x\n\n", false)
	f.Fuzz(func(t *testing.T, first, second string, crlf bool) {
		var stream string
		sent := []string{strings.ReplaceAll(first, "\r", ""), strings.ReplaceAll(second, "\r", "")}
		for _, data := range sent {
			stream += ": comment\n\nevent: message\ndata: " + strings.ReplaceAll(data, "\n", "\ndata: ") + "\n\n"
		}
		if crlf {
			stream = strings.ReplaceAll(stream, "\n", "\r\n")
		}
		got := slices.Collect(events(strings.NewReader(stream + "data: cut off")))
		if !slices.EqualFunc(got, sent, func(got []byte, sent string) bool { return string(got) == sent }) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAnEventThatNeverEndsIsNotKept(t *testing.T) {
	line := "data: " + strings.Repeat("x", 1023) + "\n"
	for lines, want := range map[int]int{16 << 10: 1, 20 << 10: 0} {
		stream := strings.NewReader(strings.Repeat(line, lines) + "\n")
		if got := len(slices.Collect(events(stream))); got != want || want == 0 && stream.Len() == 0 {
			t.Errorf("%d KiB gave %d events, and left %d bytes unread", lines, got, stream.Len())
		}
	}
}
