package mask_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/mask"
)

func TestArgs(t *testing.T) {
	for _, c := range []struct{ name, pointers, args, want string }{
		{"any kind", "/*", `{"a":"x","b":1,"c":null,"d":[1],"e":{},"f":true}`, `{"a":"█","b":"█","c":"█","d":"█","e":"█","f":"█"}`},
		{"every element", "/a/*/k", `{"a":[{"k":1,"n":1},{"n":2},3]}`, `{"a":[{"k":"█","n":1},{"n":2},3]}`},
		{"one element", "/1 /02 /-", `[1,2,3]`, `[1,"█",3]`},
		{"escaped segments", "/a~1b /~01 /", `{"a/b":5,"~1":2,"/":3,"":4}`, `{"a/b":"█","~1":"█","/":3,"":"█"}`},
		{"one inside another", "/a/b /a", `{"a":{"b":1}}`, `{"a":"█"}`},
		{"the rest untouched", "/k", `{"z":1.0,"\u0061":"\u0000\uD83D\/","k":"hunter2","n":12345678901234567890}`,
			`{"z":1.0,"\u0061":"\u0000\uD83D\/","k":"█","n":12345678901234567890}`},
		{"escapes beside a copy", "/k", `{"k":"hunter2","m":"\u00E9\/\u0068unter2\ud83d"}`, `{"k":"█","m":"\u00E9\/█\ud83d"}`},
		{"copies from a container", "/k", `{"k":{"user":["alice"]},"m":"user alice"}`, `{"k":"█","m":"user █"}`},
		{"JSON in a string", "/k", `{"k":"a\"bc","m":"{\"k\":\"a\\\"bc\"}"}`, `{"k":"█","m":"{\"k\":\"█\"}"}`},
		{"short values", "/cvv", `{"cvv":123,"quantity":123,"s":"123","123":"cvv 123"}`, `{"cvv":"█","quantity":123,"s":"123","123":"cvv █"}`},
		{"a short value spelt long", "/0", `[10.0,10,10.00]`, `["█",10,"█"]`},
		{"equal numbers", "/0", `[4200,4200.0,42e2,"4200",14200,4200.5]`, `["█","█","█","█",14200,4200.5]`},
		{"digits and numbers", "/0", `["004242",4242,4.242e3]`, `["█","█","█"]`},
		{"inside a number", "/0 /1", `[12345678,7654321,9123456789,9.123456789e9,976543219]`, `["█","█","█","█",976543219]`},
		{"a rounded number", "/0", `[9007199254740993,9007199254740992]`, `["█","█"]`},
		{"keys stay distinct", "/k", `{"k":["aaaa","bbbb"],"aaaa":1,"█":2,"bbbb":3,"█ (2)":4,"x aaaa":5}`,
			`{"k":"█","█ (3)":1,"█":2,"█ (4)":3,"█ (2)":4,"x █":5}`},
		{"pointers follow real keys", "/k /aaaa/p", `{"k":"aaaa","aaaa":{"p":1}}`, `{"k":"█","█":{"p":"█"}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			args, pointers := parse(t, c.args), strings.Fields(c.pointers)
			shown := secretsOf(args, pointers...).Args(args, pointers)
			if string(shown) != masks(c.want) {
				t.Errorf("got  %s\nwant %s", shown, masks(c.want))
			}
			if restored, faults := restore(shown, args, pointers...); string(restored) != string(args) || faults != nil {
				t.Errorf("restored %s with faults %v", restored, faults)
			}
		})
	}
}

func TestAny(t *testing.T) {
	args := parse(t, `{"a":null,"b":[],"c":"text"}`)
	for pointer, want := range map[string]bool{"": true, "/a": true, "/b": true, "/b/*": false, "/c/0": false, "/d": false, "a": false} {
		if got := secretsOf(args, pointer).Any(); got != want {
			t.Errorf("%q: got %v", pointer, got)
		}
	}
}

func TestValue(t *testing.T) {
	secrets := secretsOf(parse(t, `{"k":"hunter2"}`), "/k")
	if got := secrets.Value(parse(t, `{"k":["a hunter2",1.0]}`)); string(got) != masks(`{"k":["a █",1.0]}`) {
		t.Errorf("got %s", got)
	}
	if secrets.Value(nil) != nil || secrets.Args(nil, []string{""}) != nil || secretsOf(nil, "").Any() {
		t.Error("an absent value must stay absent")
	}
	if got := new(mask.Secrets).Args(parse(t, `{"k":1234,"n":1234}`), []string{"/k"}); string(got) != masks(`{"k":"█","n":1234}`) {
		t.Errorf("without Add, got %s", got)
	}
}
