package admin

import (
	"testing"
	"time"
)

func TestAnUnclearRetentionIsRefusedWithWhatToWrite(t *testing.T) {
	isolate(t)
	const sixMonths = "write 180d for months, or 360s"
	for text, hint := range map[string]string{
		"6m": sixMonths, "6M": sixMonths, "6mo": sixMonths, "6 months": sixMonths, "1d6m": sixMonths, "6m15d": sixMonths, "6m12h": sixMonths,
		"1.5m": "write 45d for months, or 90s", "6.m": sixMonths, "90": "with its unit", "1y": "with its unit",
	} {
		t.Setenv("APPROVALD_RETENTION", text)
		refuse(t, hint, "serve")
		refuse(t, hint, "serve", "--retention", text)
	}
}

func TestMinutesAreTakenWhereTheyCannotBeMonths(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1h30m": 90 * time.Minute, "1d0h6m": 24*time.Hour + 6*time.Minute, "6m0s": 6 * time.Minute, "2160h0m0s": 90 * 24 * time.Hour,
		"1500ms": 1500 * time.Millisecond, "360s": 6 * time.Minute, "180d": 180 * 24 * time.Hour, "0": 0,
	} {
		if got, err := parseRetention(text); err != nil || got != want {
			t.Errorf("%s gave %s, %v", text, got, err)
		}
	}
}
