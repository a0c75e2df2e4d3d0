package audit_test

import (
	"bytes"
	"encoding/hex"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The hashes were made with printf and sha256sum. If one changes, stored chains no longer verify.
func TestTheChainsHashesArePinned(t *testing.T) {
	t.Parallel()
	at := time.Date(2030, 1, 1, 1, 0, 0, 123456789, time.FixedZone("CET", 3600))
	events := []audit.Event{{
		Type: "approval.decided", OccurredAt: at, Actor: audit.Actor{Name: "dana", Entrance: audit.API}, Subject: "apr_1",
		Details: rawjson.Value(`{"version":1,"decision_types":["approve"]}`), ContentHash: []byte{0xab, 0xcd},
	}, {
		Type: "approval.expired", OccurredAt: at, Actor: audit.Actor{Entrance: audit.System}, Subject: "apr_2", Details: rawjson.Value(`{}`),
	}}
	head := audit.Head{Workspace: "default"}
	for i, want := range []string{
		"293262a07e07fecad8b6794591690ddb0a17f3103354509b27619cddc6e3f74a",
		"026df262368c8545aa2db7d87afc7b3e06035154d356d547ee9cc2807438f80d",
	} {
		head.Seal(&events[i])
		if got := hex.EncodeToString(events[i].Hash); got != want {
			t.Errorf("event %d: got %s, want %s", i+1, got, want)
		}
	}
	if head.Seq != 2 || !bytes.Equal(head.Hash, events[1].Hash) {
		t.Errorf("the head is %+v", head)
	}
}

func TestContentIsHashedAfterItsSalt(t *testing.T) {
	t.Parallel()
	const want = "38df60ba354b2e5e7df624bb10feb2b4b8b465ef6523fd28e321b537cba57566"
	if got := hex.EncodeToString(audit.Content{Salt: []byte("salt"), Body: rawjson.Value(`{"a":1}`)}.Hash()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := (audit.Content{}).Hash(); got != nil {
		t.Errorf("no content has the hash %x", got)
	}
}
