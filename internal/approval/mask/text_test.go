package mask_test

import (
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/approval/mask"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ name, secrets, text, want string }{
		{"a Python description", `["A-1001",4200]`,
			"Tool execution requires approval\n\nTool: refund_order\nArgs: {'order_id': 'A-1001', 'amount_cents': 4200}",
			"Tool execution requires approval\n\nTool: refund_order\nArgs: {'order_id': '█', 'amount_cents': █}"},
		{"a JavaScript description", `["注文-ü-🧾",9007199254740993,"nul:\u0000 lone:\ud83d"]`,
			"Args: {\n  \"id\": \"注文-ü-🧾\",\n  \"cents\": 9007199254740992,\n  \"note\": \"nul:\\u0000 lone:\\ud83d\"\n}",
			"Args: {\n  \"id\": \"█\",\n  \"cents\": █,\n  \"note\": \"█\"\n}"},
		{"repr's quotes", `"it's \"x\"\n"`, `{'k': 'it\'s "x"\n'}`, `{'k': '█'}`},
		{"repr's escapes", `"\u0000\u00a0\u202e\udb40\udc01"`, `'\x00\xa0\u202e\U000e0001'`, `'█'`},
		{"ASCII JSON", `"ü-🧾"`, `"\u00fc-\ud83e\uDDFE"`, `"█"`},
		{"JSON in JSON", `"a\"b\\c\n"`, `"{\"k\": \"a\\\"b\\\\c\\n\"}"`, `"{\"k\": \"█\"}"`},
		{"four layers", `"abc\n"`, `abc\\\\\\\\n.`, `█.`},
		{"five layers are too many", `"abc\n"`, `abc\\\\\\\\\\\\\\\\n`, `abc\\\\\\\\\\\\\\\\n`},
		{"what looks like an escape", `"C:\\new%41\\"`, `C:\new%41\ or 'C:\\new%41\\'`, `█ or '█'`},
		{"after a backslash", `"nancy"`, `CORP\nancy`, `CORP\█`},
		{"broken escapes", `"abcd"`, `%zz \u12 \UFFFFFFFF \x abcd %4 \`, `%zz \u12 \UFFFFFFFF \x █ %4 \`},
		{"WTF-8", `"ab\ud83d"`, "\xed\xb0\x80 ab\xed\xa0\xbd", "\xed\xb0\x80 █"},
		{"percent-encoded", `"p@ss wörd+"`, `?a=p%40ss%20w%C3%B6rd%2B&b=p%40ss+w%c3%b6rd%2b`, `?a=█&b=█`},
		{"a URL in a URL", `"p@ss"`, `?next=%3Fa%3Dp%2540ss`, `?next=%3Fa%3D█`},
		{"JSON in a URL", `"a\"bc"`, `?q=%22a%5C%22bc%22`, `?q=%22█%22`},

		{"a whole float", `[1.0,2,4200]`, `1, 1.0, 2.0, 4200.0, 21`, `█, █, █, █, 21`},
		{"an exponent", `[1.25e3,1.50]`, `1250 1.25e3 1.5`, `█ █ █`},
		{"a big integer", `12345678901234567890123`, `1.2345678901234568e+22`, `█`},
		{"a rounded integer", `12345678901234567890`, `12345678901234567000 1.2345678901234567e+19`, `█ █`},
		{"a small number", `0.00000012`, `1.2e-7 1.2e-07`, `█ █`},
		{"a number beyond doubles", `[1e999999999,1e-999999999]`, `0 1e999999999`, `0 █`},

		{"inside a word", `"1234"`, `x012345`, `x0█5`},
		{"short only as a word", `[123,"ab"]`, `123 1234 a123 (ab) abc ab_c éab`, `█ 1234 a123 (█) abc ab_c éab`},
		{"short and alone", `123`, `123`, `█`},
		{"short after an escape", `123`, `cvv:\n123 cvv%3D123`, `cvv:\n█ cvv%3D█`},
		{"short in Chinese", `123`, `验证码123。`, `验证码█。`},
		{"overlapping", `["abcde","defgh","bcde"]`, `-abcdefgh-`, `-█-`},
		{"one across two", `["bbbb","dddd","abbbb-dddde"]`, `abbbb-dddde`, `█`},
		{"repeated", `"abab"`, `ababababa`, `█a`},
		{"part of the mask", `["redacted","dact","hunter2"]`, `hunter2 dact`, `█ █`},
		{"no secrets", `{"name":[true,null,""]}`, `name true null`, `name true null`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := secretsOf(parse(t, c.secrets), "").Text(c.text); got != masks(c.want) {
				t.Errorf("got  %q\nwant %q", got, masks(c.want))
			}
		})
	}
}

func TestSecretsAccumulate(t *testing.T) {
	var secrets mask.Secrets
	for i, want := range []string{"first second", "█ second", "█ █"} {
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if got := secrets.Text("first second"); got != masks(want) {
					t.Errorf("after %d calls to Add, got %q", i, got)
				}
			})
		}
		readers.Wait()
		secrets.Add(parse(t, []string{`"first"`, `"second"`}[i%2]), []string{""})
	}
}
