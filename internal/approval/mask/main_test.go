package mask_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	m.Run()
}

// masks writes out the mask, which the tables abbreviate to a block.
func masks(text string) string { return strings.ReplaceAll(text, "█", mask.Mask) }

func parse(t rapid.TB, document string) rawjson.Value {
	t.Helper()
	v, err := rawjson.Parse([]byte(masks(document)))
	if err != nil {
		t.Fatalf("%s: %v", document, err)
	}
	return v
}

func secretsOf(args rawjson.Value, pointers ...string) *mask.Secrets {
	var secrets mask.Secrets
	secrets.Add(args, pointers)
	return &secrets
}

func restore(edited, current rawjson.Value, pointers ...string) (rawjson.Value, []problem.Field) {
	var faults problem.Faults
	restored := mask.Restore(edited, secretsOf(current, pointers...).Args(current, pointers), current, "/args", &faults).Intact
	if refusal, refused := errors.AsType[*problem.Error](faults.Err()); refused {
		return restored, refusal.Fields
	}
	return restored, nil
}
