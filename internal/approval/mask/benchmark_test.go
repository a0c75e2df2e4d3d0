package mask_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// BenchmarkWorstCase masks, and restores an edit of, about 4 MiB of arguments in each costly shape.
func BenchmarkWorstCase(b *testing.B) {
	const size, many = 4 << 20, 100_000
	var tokens, numbers, keys []string
	for i := range many {
		tokens = append(tokens, fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))[:18])
		numbers = append(numbers, fmt.Sprintf("1%018d", i*7919))
		keys = append(keys, quote(tokens[i])+":1")
	}
	secrets, copies := `["`+strings.Join(tokens, `","`)+`"]`, strings.Join(tokens, " ")
	layered := strings.Repeat(`\`, 16) + "%25252525 "
	for _, c := range []struct{ name, secrets, rest string }{
		{"many secrets", secrets, quote(copies)},
		{"every layer of escapes", secrets, quote(layered + copies)},
		{"many numbers", "[" + strings.Join(numbers, ",") + "]", "[" + strings.Join(numbers, ",") + "]"},
		{"clashing keys", secrets, "{" + strings.Join(keys, ",") + "}"},
		{"one long secret", quote(strings.Repeat("a", size/2) + "b"), quote(strings.Repeat("a", size/2))},
		{"short words", `"a"`, quote(layered + strings.Repeat("a ", size/2))},
		{"many escaped strings", `"a"`, "[" + strings.Repeat(quote(layered+strings.Repeat("a ", 100))+",", size/256) + "0]"},
		{"many tiny escaped strings", `"secret"`, "[" + strings.Repeat(quote(`\\\\%2525%5c`)+",", size/20) + "0]"},
		{"broken escapes", `"secret"`, quote(layered + strings.Repeat(`%zz\xzz`, size/8))},
		{"deep", secrets, strings.Repeat("[", rawjson.MaxDepth-2) + quote(copies) + `,"old"` + strings.Repeat("]", rawjson.MaxDepth-2)},
	} {
		args, pointers := parse(b, `{"k":`+c.secrets+`,"rest":[`+c.rest+`,"old"]}`), []string{"/k"}
		b.Run("mask/"+c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				secretsOf(args, pointers...).Args(args, pointers)
			}
		})
		b.Run("restore/"+c.name, func(b *testing.B) {
			secrets := secretsOf(args, pointers...)
			edited := parse(b, strings.Replace(string(secrets.Args(args, pointers)), `"old"`, `"new"`, 1))
			b.ReportAllocs()
			for b.Loop() {
				var faults problem.Faults
				if mask.Restore(edited, secrets.Args(args, pointers), args, "", &faults); faults.Any() {
					b.Fatal(faults.Err())
				}
			}
		})
	}
}
