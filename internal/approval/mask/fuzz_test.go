package mask_test

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func FuzzNoCopyOfASecretSurvives(f *testing.F) {
	f.Add(`p@ss "wörd"`, "before ", ` %zz \u12`, []byte{0, 1, 2})
	f.Add(`a\nb%41`, `C:\`, "", []byte{})
	f.Fuzz(func(t *testing.T, secret, before, after string, layers []byte) {
		// A secret that overlaps the mask's own letters cannot be told from it afterwards.
		if len(secret) < 4 || !utf8.ValidString(secret) || strings.ContainsAny(secret, "[]") || strings.Contains(mask.Mask, secret) {
			return
		}
		quoted, _ := json.Marshal(secret)
		// The spaces keep a neighbour from beginning an escape that runs into the copy.
		text, spelt := before+" "+secret+" "+after, secret
		for _, layer := range layers[:min(len(layers), 4)] {
			text, spelt = escape(text, layer), escape(spelt, layer)
		}
		// A neighbour's escapes can spell it by chance, from the middle of one, and that is no copy.
		alone := strings.Index(text, spelt) == strings.LastIndex(text, spelt)
		if masked := secretsOf(quoted, "").Text(text); alone && strings.Contains(masked, spelt) || !strings.Contains(masked, mask.Mask) {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}

func escape(text string, way byte) string {
	text = strings.ToValidUTF8(text, "?")
	quoted, _ := json.Marshal(text)
	return []string{string(quoted[1 : len(quoted)-1]), url.PathEscape(text), strings.TrimSuffix(strconv.QuoteToASCII(text)[1:], `"`)}[way%3]
}

func FuzzAMaskHidesWhatItsPathFindsAndIsUndoneExactly(f *testing.F) {
	for _, seed := range jsontest.Seeds() {
		f.Add(seed, "/*")
	}
	f.Add(`{"a/b":{"key":"hunter2"},"note":"is \u0068unter2","hunter2":[4200]}`, "/a~1b/key")
	f.Fuzz(func(t *testing.T, document, pointer string) {
		args, err := rawjson.Parse([]byte(document))
		if err != nil {
			return
		}
		masked, err := rawjson.Parse(secretsOf(args, pointer).Args(args, []string{pointer}))
		if err != nil {
			t.Fatalf("the masked form is not JSON: %v", err)
		}
		for _, secret := range textsAt(args, "", pointer) {
			for _, shown := range textsAt(masked, "", "") {
				if len(secret) >= 4 && strings.Contains(strings.ReplaceAll(shown, mask.Mask, "\xff"), secret) {
					t.Fatalf("%s shows %q", masked, secret)
				}
			}
		}
		if restored, faults := restore(masked, args, pointer); faults != nil || string(restored) != string(args) {
			t.Fatalf("%s was restored as %s, %v", masked, restored, faults)
		}
	})
}

// textsAt lists the strings at or under a pointer, which it reads with no wildcards.
func textsAt(value rawjson.Value, at, pointer string) (texts []string) {
	if value.Kind() == rawjson.String && strings.HasPrefix(at+"/", pointer+"/") {
		return []string{string(value.Text())}
	}
	for key, member := range value.Members() {
		texts = append(texts, textsAt(member, rawjson.Pointer(at, key), pointer)...)
	}
	for index, element := range value.Elements() {
		texts = append(texts, textsAt(element, rawjson.Pointer(at, strconv.Itoa(index)), pointer)...)
	}
	return texts
}
