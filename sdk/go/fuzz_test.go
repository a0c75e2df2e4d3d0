package approvald

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func FuzzTheDigestIsTheServices(f *testing.F) {
	for _, seed := range jsontest.Seeds() {
		f.Add([]byte(seed))
	}
	hugeExponent := regexp.MustCompile(`[eE][-+]?[0-9]{999}`)
	f.Fuzz(func(t *testing.T, document []byte) {
		value, refusal := rawjson.Parse(document)
		got, err := ArgsDigest(document)
		switch {
		case err == nil && (refusal != nil || got != receipt.ArgsDigest(value)):
			t.Fatalf("got %s, and the service %v", got, refusal)
		case err != nil && refusal == nil && json.Valid(document) && !hugeExponent.Match(document):
			t.Fatal(err)
		}
	})
}

func FuzzWhatIsDecodedExactlyIsWhatWasApproved(f *testing.F) {
	type call struct {
		Cents int64              `json:"cents"`
		Rate  float64            `json:"rate"`
		To    []string           `json:"to"`
		More  map[string]any     `json:"more"`
		Next  *struct{ On bool } `json:"next"`
	}
	f.Add([]byte(`{"cents":42,"rate":0.5,"to":["é"],"more":{"n":9007199254740993},"next":{"On":true}}`))
	f.Add([]byte(`{"Cents":42,"rate":0.10000000000000000001,"to":["\ud800"],"more":null,"next":null}`))
	f.Fuzz(func(t *testing.T, approved []byte) {
		decoded, err := DecodeExact[call](approved)
		if err != nil {
			return
		}
		want, err := rawjson.Parse(approved)
		if runs, _ := rawjson.Marshal(decoded); err != nil || !rawjson.Equal(runs, want) {
			t.Fatalf("%s would run, %v", runs, err)
		}
	})
}

func FuzzRetryAfterIsNeverNegativeAndAlwaysCapped(f *testing.F) {
	for _, seed := range []string{"1", "99999999999", "-5", "Fri, 31 Dec 9999 23:59:59 GMT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		pause := requestedPause(&Error{RetryAfter: retryAfter(http.Header{"Retry-After": {value}})})
		if pause < 0 || pause > longestRetryAfter {
			t.Fatalf("it would pause for %s", pause)
		}
		if value != "" && strings.Trim(value, "0123456789") == "" {
			seconds, _ := strconv.ParseFloat(value, 64)
			if want := time.Duration(min(seconds, longestRetryAfter.Seconds())) * time.Second; pause != want {
				t.Fatalf("it would pause for %s, not %s", pause, want)
			}
		}
	})
}

func TestAHugeRetryAfterIsNotTakenForNone(t *testing.T) {
	if pause := requestedPause(&Error{RetryAfter: retryAfter(http.Header{"Retry-After": {"2147483648"}})}); pause != longestRetryAfter {
		t.Errorf("it would pause for %s", pause)
	}
}
