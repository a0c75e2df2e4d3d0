package export

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/approvald/approvald/internal/platform/charset"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func utf16With(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, mark).NewEncoder().String(text))
}

func TestOrdinaryVariationsVerify(t *testing.T) {
	file := sampleLog().export()
	crlf := strings.ReplaceAll(file, "\n", "\r\n")
	for name, variant := range map[string]string{
		"as written": file, "byte-order mark": charset.Mark + file, "CRLF": crlf,
		"blank last lines": file + "\r\n \n", "no last line break": strings.TrimSpace(file),
		"UTF-16LE": utf16With(unicode.LittleEndian, unicode.UseBOM, crlf), "UTF-16BE": utf16With(unicode.BigEndian, unicode.UseBOM, file),
	} {
		if report, err := verify(variant, trusting(testKey(1))); err != nil || report.Checkpoint.Seq != 7 || report.Contents != 2 || report.Erased != 2 {
			t.Errorf("%s: got %+v, %v", name, report, err)
		}
	}
	if _, err := verify(newLog().export(), Trust{}); err != nil {
		t.Errorf("a log with no events: %v", err)
	}
}

func TestTheWrongKindOfFileIsNamed(t *testing.T) {
	file := sampleLog().export()
	for wrong, want := range map[string]string{
		"": "empty", charset.Mark + "\r\n": "empty", asCSV(file): "CSV", "\x1F\x8B\x08": "save it as UTF-8", "<html>": "not JSON",
		utf16With(unicode.LittleEndian, unicode.IgnoreBOM, file): "save it as UTF-8",
	} {
		_, err := verify(wrong, Trust{})
		expectError(t, err, want)
	}
}

func TestEachFormOfKeyIsTrustedAndNoOtherKey(t *testing.T) {
	file := sampleLog().export()
	for signer, valid := range map[byte]bool{1: true, 2: false} {
		key := testKey(signer).Public
		jwk := must(rawjson.Marshal(key))
		for name, text := range map[string]string{
			"JWKS":   string(must(json.MarshalIndent(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{testKey(3).Public, key}}, "", " "))),
			"JWK":    utf16With(unicode.LittleEndian, unicode.UseBOM, string(jwk)),
			"x":      string(jwk.Get("x").Text()) + "\r\n",
			"quoted": string(jwk.Get("x")),
			"PEM":    string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Key))})),
		} {
			if _, err := verify(file, Trust{Keys: must(ReadKeys(strings.NewReader(text)))}); (err == nil) != valid {
				t.Errorf("%s of key %d: got %v", name, signer, err)
			}
		}
	}
	for _, text := range []string{"", `{"keys":[]}`, `{"kty":"RSA"}`, "AAAA", file} {
		_, err := ReadKeys(strings.NewReader(text))
		expectError(t, err, "no Ed25519 public key")
	}
}

func earlierFrom(text string) Trust {
	return Trust{Earlier: must(ReadEarlier(strings.NewReader(text)))}
}

func TestEachFormOfEarlierCheckpointCatchesARewrite(t *testing.T) {
	log := sampleLog()
	old, checkpoint := log.export(), log.checkpoint(testKey(1))
	object := string(must(rawjson.Marshal(checkpoint)))
	log.add("key.revoked", "key_1", `{}`, "")
	honest := log.export()
	log.at(4).Actor.Name = "erin"
	log.reseal()

	for name, text := range map[string]string{
		"object": object, "indented": string(must(json.MarshalIndent(checkpoint, "", "  "))),
		"webhook": `{"type":"audit.checkpoint","data":` + object + `}`, "JWS": checkpoint.JWS + "\n",
		"export": old, "last line": splitLines(old)[7], "several": newLog().export() + object + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			if report, err := verify(honest, earlierFrom(text)); err != nil || report.Anchored != 7 {
				t.Errorf("got %+v, %v", report, err)
			}
			expectFault(t, log.export(), earlierFrom(text), 7, "rewritten between seq 1 and here")
		})
	}
}

func TestAnEarlierCheckpointMustBeSignedAndOnTheChain(t *testing.T) {
	log := sampleLog()
	file := log.export()

	byRetiredKey := Trust{Earlier: []Earlier{{log.checkpoint(testKey(2))}}}
	if _, err := verify(file, byRetiredKey); err != nil {
		t.Errorf("signed by the key that it carries: %v", err)
	}
	byRetiredKey.Keys = trusting(testKey(1)).Keys
	_, err := verify(file, byRetiredKey)
	expectError(t, err, "not by a trusted key")

	_, err = verify(file, earlierFrom(must(testKey(1).Sign("receipt+jwt", log.checkpoint(testKey(1)).CheckpointClaims))))
	expectError(t, err, "its type is not")

	log.add("key.revoked", "key_1", `{}`, "")
	expectFault(t, file, earlierFrom(log.export()), 8, "cut back")

	log.head.Workspace = "other"
	_, err = verify(file, earlierFrom(log.export()))
	expectError(t, err, `of workspace "other"`)

	for _, text := range []string{"", "{}", splitLines(file)[0], joinLines(splitLines(file)[:7])} {
		_, err = ReadEarlier(strings.NewReader(text))
		expectError(t, err, "has no checkpoint")
	}
}

func BenchmarkVerify(b *testing.B) {
	log := newLog()
	body := `{"args":{` + strings.Repeat(`"note":"a refund for an order that came late",`, 28) + `"amount":4200}}`
	for range 25_000 {
		log.add("approval.created", "apr_1", `{"tools":["refund"],"version":1}`, body)
		log.add("approval.claimed", "apr_1", `{"version":1}`, "")
	}
	file := log.export()
	for b.Loop() {
		must(verify(file, Trust{}))
	}
	b.ReportMetric(float64(b.N*len(log.entries))/b.Elapsed().Seconds(), "events/s")
}
