package mask_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	login    = `{"k":"hunter2","url":"\u0068ttp://x/hunter2","n":1.0}`
	keyed    = `{"k":"hunter2","hunter2":{"a":"hunter2","b":1}}`
	distinct = `[{"to":"a","k":"1111"},{"to":"b","k":"2222"},{"to":"c","k":"3333"}]`
	alike    = `[{"to":"a","k":"1111"},{"to":"a","k":"2222"},{"to":"c"}]`
)

func TestRestore(t *testing.T) {
	for _, c := range []struct{ name, pointers, current, edited, want string }{
		{"respelt and reordered", "/k", login, `{"n":1,"url":"http://x/█","k":"\u005bredacted]"}`, login},
		{"another field", "/k", login, `{"k":"█","url":"http://x/█","n":2}`, `{"k":"hunter2","url":"\u0068ttp://x/hunter2","n":2}`},
		{"typed over and removed", "/k", login, `{"k":"new","n":1}`, `{"k":"new","n":1.0}`},
		{"a container", "/k", `{"k":{"a":[1.0]},"n":1}`, `{"k":"█"}`, `{"k":{"a":[1.0]}}`},
		{"under a masked key", "/k", keyed, `{"█":{"a":"█","b":2}}`, `{"hunter2":{"a":"hunter2","b":2}}`},
		{"a key masked as another's name", "/k", `{"k":"dact","dact":1,"█":2}`, `{"█":3,"[re█ed]":2}`, `{"dact":3,"█":2}`},
		{"the agent's own mask", "/k", `{"k":1,"m":["a █","█"]}`, `{"k":"█","m":["b █","c █"]}`, `{"k":1,"m":["b █","c █"]}`},
		{"moved, removed and added", "/*/k", distinct, `[{"k":"█","to":"c"},{"to":"d","k":"4"},{"to":"a","k":"█"}]`,
			`[{"to":"c","k":"3333"},{"to":"d","k":"4"},{"to":"a","k":"1111"}]`},
		{"one changed in place", "/*/k", alike, `[{"to":"a","k":"█"},{"to":"z","k":"█"},{"to":"c"}]`,
			`[{"to":"a","k":"1111"},{"to":"z","k":"2222"},{"to":"c"}]`},
		{"one typed over", "/*", `[1,2,3]`, `["█",9,"█"]`, `[1,9,3]`},
		{"appended", "/*", `[1,2]`, `["█","█",8,9]`, `[1,2,8,9]`},
		{"moved numbers keep their spelling", "/k", `{"k":"hunter2","l":[1.0,1,{"n":2.0,"a":1},{"n":2,"a":2}]}`, `{"k":"█","l":[1,{"n":2,"a":2}]}`,
			`{"k":"hunter2","l":[1,{"n":2,"a":2}]}`},
		{"the agent's own mask moved", "/0/k", `[{"k":"1111"},1,"a █"]`, `["a █",{"k":"█"}]`, `["a █",{"k":"1111"}]`},
		{"look-alikes that are the same", "/*", `["aaaa","aaaa"]`, `["█"]`, `["aaaa"]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, faults := restore(parse(t, c.edited), parse(t, c.current), strings.Fields(c.pointers)...)
			if string(got) != masks(c.want) || faults != nil {
				t.Errorf("got  %s\nwant %s\nfaults %v", got, masks(c.want), faults)
			}
		})
	}
}

func TestRestoreRefuses(t *testing.T) {
	const value, key, element = "whole new value", "whole new key", "array element"
	for _, c := range []struct{ name, pointers, current, edited, at, advice string }{
		{"text changed around a mask", "/k", login, `{"url":"http://y/█"}`, "/url", value},
		{"a mask copied", "/k", login, `{"k":"█","n":"█","new":{"a/b":["█"]}}`, "/n /new/a~1b/0", value},
		{"variants", "/k", login, `{"k":"[REDACTED]","url":" █ ","n":"[ Redacted ]"}`, "/k /url /n", value},
		{"wrapped", "/k", login, `{"k":["█"]}`, "/k/0", value},
		{"beside the agent's own mask", "/k", `{"k":"hunter2","m":"█ hunter2"}`, `{"m":"█ █!"}`, "/m", value},
		{"under a typed secret", "/k", keyed, `{"hunter2":{"a":"█"}}`, "/hunter2/a", value},
		{"a changed key", "/k", keyed, `{"█2":1}`, "/█2", key},
		{"a key sent twice", "/k", keyed, `{"█":1,"hunter2":2}`, "/hunter2", "only one of the two"},
		{"a wrong guess at a key", "/k", keyed, `{"█":1,"hunter3":2}`, "/hunter3", "only one of the two"},
		{"a look-alike removed", "/*/k", alike, `[{"to":"a","k":"█"},{"to":"c"}]`, "/0/k", element},
		{"look-alikes that are spelt differently", "/*/k", `[{"k":"1111","n":1.0},{"k":"1111","n":1}]`, `[{"k":"█","n":1}]`, "/0/k", element},
		{"look-alikes moved", "/1 /3", `["-u","1111","-p","2222"]`, `["-p","█","-u","█"]`, "/1 /3", element},
		{"changed and removed", "/*/k", distinct, `[{"to":"z","k":"█"},{"to":"c","k":"█"}]`, "/0/k", element},
		{"two changed", "/*/k", distinct, `[{"to":"y","k":"█"},{"to":"z","k":"█"},{"to":"c","k":"█"}]`, "/0/k /1/k", element},
		{"changed into another", "/*/k", distinct, `[{"to":"b","k":"█"},{"to":"b","k":"█"},{"to":"c","k":"█"}]`, "/0/k /1/k", element},
		{"duplicated", "/*", `["1111"]`, `["█","█"]`, "/0 /1", element},
		{"a mask like the agent's own", "/0", `["1111","█"]`, `["█"]`, "/0", element},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, faults := restore(parse(t, c.edited), parse(t, c.current), strings.Fields(c.pointers)...)
			var at []string
			for _, fault := range faults {
				at = append(at, strings.TrimPrefix(fault.Pointer, "/args"))
				if !strings.HasPrefix(fault.Pointer, "/args/") || !strings.Contains(fault.Detail, c.advice) || strings.Contains(fault.Detail, "hunter2") {
					t.Errorf("got %v", fault)
				}
			}
			if !slices.Equal(at, strings.Fields(masks(c.at))) {
				t.Errorf("got faults at %q, want %s", at, c.at)
			}
		})
	}
}

func TestRestoreAbsent(t *testing.T) {
	if got, faults := restore(nil, parse(t, login), "/k"); got != nil || faults != nil {
		t.Errorf("got %s with faults %v", got, faults)
	}
	if _, faults := restore(parse(t, `{"k":"█"}`), nil, "/k"); len(faults) != 1 {
		t.Errorf("got faults %v", faults)
	}
}

func TestAnEditIsShownAsTypedButWherePointersLead(t *testing.T) {
	for _, c := range []struct{ name, pointers, current, edited, want string }{
		{"a copy that was typed", "/k", login, `{"k":"█","url":"hunter2"}`, `{"k":"█","url":"hunter2"}`},
		{"a new secret", "/k", login, `{"k":"new","n":2}`, `{"k":"█","n":2}`},
		{"under a masked key", "/password", `{"password":"password"}`, `{"█":"new"}`, `{"█":"█"}`},
		{"moved from under a pointer", "/0/k", distinct, `[{"to":"b","k":"2222"},{"k":"█","to":"a"}]`, `[{"to":"b","k":"█"},{"to":"a","k":"█"}]`},
	} {
		var faults problem.Faults
		current, pointers := parse(t, c.current), strings.Fields(c.pointers)
		edit := mask.Restore(parse(t, c.edited), secretsOf(current, pointers...).Args(current, pointers), current, "", &faults)
		if got := edit.Shown(pointers); string(got) != masks(c.want) || faults.Any() {
			t.Errorf("%s: got %s, %v", c.name, got, faults.Err())
		}
	}
}
