package admin

import (
	"testing"
	"time"
)

func TestAnUnclearRetentionIsRefusedWithWhatToWrite(t *testing.T) {
	isolate(t)
	for text, hint := range map[string]string{
		"6m": "write 180d for months, or 360s", "6M": "write 180d", "1.5m": "write 45d for months, or 90s", "90": "with its unit", "6mo": "with its unit",
	} {
		t.Setenv("APPROVALD_RETENTION", text)
		refuse(t, hint, "serve")
		refuse(t, hint, "serve", "--retention", text)
	}
}

func TestMinutesAreTakenWhereTheyCannotBeMonths(t *testing.T) {
	for text, want := range map[string]time.Duration{"1h30m": 90 * time.Minute, "360s": 6 * time.Minute, "180d": 180 * 24 * time.Hour, "0": 0} {
		var got retentionPeriod
		if err := got.Set(text); err != nil || time.Duration(got.period) != want {
			t.Errorf("%s gave %s, %v", text, &got, err)
		}
	}
	if err := new(period).Set("5m"); err != nil {
		t.Errorf("a setting that erases nothing: %v", err)
	}
}
