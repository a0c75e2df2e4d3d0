package duration

import (
	"testing"
	"time"
)

func TestEveryParserTakesTheSameForms(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "1.5h": 90 * time.Minute, "1d12h": 36 * time.Hour, "1.5d": 36 * time.Hour,
		"1h 30m": 90 * time.Minute, "30m1h": 90 * time.Minute, "2000ms": 2 * time.Second, "90d": MaxDeadline,
	} {
		for name, parse := range map[string]func(string) (time.Duration, error){"Parse": Parse, "ParseOrSeconds": ParseOrSeconds, "ParseDeadline": ParseDeadline} {
			if got, err := parse(text); got != want || err != nil {
				t.Errorf("%s(%q) = %v, %v; want %v", name, text, got, err, want)
			}
		}
	}
}

func TestWhatIsRefused(t *testing.T) {
	for _, text := range []string{"", ".", "d", "-1h", "1d-1h", "1h30", "1 5m", "1w", "1H", "1e3s", "106752d", "106751d24h", "9999999999999999999s"} {
		if got, err := ParseOrSeconds(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
	if got, err := Parse("30"); err == nil {
		t.Errorf("a bare number was read as %v", got)
	}
	for _, text := range []string{"0", "0s", "1.5s", "90d1s"} {
		if got, err := ParseDeadline(text); err == nil {
			t.Errorf("%q was taken for a deadline of %v", text, got)
		}
	}
}

func TestFormat(t *testing.T) {
	for length, want := range map[time.Duration]string{0: "0s", 36 * time.Hour: "1d12h", 90 * time.Second: "1m30s", 250 * time.Millisecond: "250ms"} {
		if got := Format(length); got != want {
			t.Errorf("Format(%v) = %q, want %q", length, got, want)
		}
	}
}

func FuzzParseAgreesWithGoAndWithFormat(f *testing.F) {
	for _, seed := range []string{"1d12h", "1.5h", "+1m0.5s", "3µs", "0", "2562047h"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Parse(text)
		if err != nil {
			return
		}
		if want, err := time.ParseDuration(text); err == nil && got != want {
			t.Fatalf("%q is %v, and %v to Go", text, got, want)
		}
		if again, err := Parse(Format(got)); again != got || got < 0 || err != nil {
			t.Fatalf("%v became %v, %v", got, again, err)
		}
	})
}
