package approvals

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func encode(t *testing.T, to encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := to.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestBodiesWorkAsPeopleReallySendThem(t *testing.T) {
	o := newOffice(t)
	request := with(refund, "/action_requests/0/args/note", `"Zoë 🧾"`)
	asked := o.ask(request)
	for name, body := range map[string]string{
		"plain":    request,
		"CRLF":     strings.ReplaceAll(request, ",", ",\r\n") + "\r\n",
		"UTF-8":    encode(t, unicode.UTF8BOM, request),
		"UTF-16LE": encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), request+"\r\n"),
		"UTF-16BE": encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), request),
	} {
		o.run(name, func(o *office) {
			o.wantSame(o.post(body), asked)
			for _, contentType := range []string{
				"application/json", "Application/JSON; charset=UTF-8", "application/x-www-form-urlencoded", "text/plain;charset=UTF-8",
			} {
				o.wantSame(o.agent.Do("POST", "/v1/approvals", body, "Content-Type", contentType), asked)
			}
		})
	}
}

func TestOtherEncodingsGetAnErrorThatNamesTheCause(t *testing.T) {
	o := newOffice(t)
	request := with(refund, "/context", `"Zoë"`)
	for _, c := range []struct {
		body        string
		headers     []string
		status      int
		code, cause string
	}{
		{encode(t, charmap.Windows1252, request), nil, 400, "invalid_encoding", "Windows-1252"},
		{encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), request), nil, 400, "invalid_encoding", "byte-order mark"},
		{encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), request), nil, 400, "invalid_encoding", "UTF-32"},
		{"\x1F\x8B\x08\x00", nil, 400, "invalid_encoding", "gzip"},
		{"\x1F\x8B\x08\x00", []string{"Content-Encoding", "gzip"}, 415, "unsupported_media_type", "gzip"},
		{request, []string{"Content-Type", "application/json; charset=ISO-8859-1"}, 415, "unsupported_media_type", "iso-8859-1"},
		{request, []string{"Content-Type", "multipart/form-data; boundary=x"}, 415, "unsupported_media_type", "multipart"},
	} {
		o.wantNoChange(func() {
			reply := o.agent.Do("POST", "/v1/approvals", c.body, c.headers...)
			o.wantProblem(reply, c.status, c.code)
			o.wantMention(reply, "detail", c.cause)
		})
	}
}

func TestWhatIsNotJSONIsA400(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(ownThread(refund))
	bodies := []string{
		"", " \r\n", refund[:len(refund)-1], refund + refund, strings.ReplaceAll(refund, `"`, `'`), "thread_id=t1",
		with(refund, "/metadata", "NaN"), with(refund, "/metadata", "[1,]"), with(refund, "/context", "\"a\nb\""),
	}
	o.wantRefusedDecisions(len(bodies), func() {
		for _, body := range bodies {
			o.wantProblem(o.post(body), 400, "invalid_json")
			o.wantProblem(o.reviewer.Post(pathOf(asked)+"/decisions", body), 400, "invalid_json")
			o.wantProblem(o.agent.Post(pathOf(asked)+"/claim", body), 400, "invalid_json")
		}
		o.wantProblem(o.agent.Post(pathOf(asked)+"/cancel", "too late"), 400, "invalid_json")
	})
}

func TestDuplicateKeysAreRefusedAnywhere(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(ownThread(refund))
	const twice = `{"n":1,"\u006e":2}`
	o.wantRefusedDecisions(2, func() {
		for pointer, reply := range map[string]*response{
			"/thread_id":                        o.post(`{"thread_id":"t1",` + refund[1:]),
			"/action_requests/0/args/n":         o.post(with(refund, "/action_requests/0/args", twice)),
			"/action_requests/0/ignored/0/n":    o.post(with(refund, "/action_requests/0/ignored", "["+twice+"]")),
			"/metadata/n":                       o.post(with(refund, "/metadata", twice)),
			"/interrupt/value/n":                o.post(`{"thread_id":"t1","interrupt":{"id":"i1","value":` + twice + `}}`),
			"/decisions/0/type":                 o.decide(asked, `{"type":"reject","type":"approve"}`),
			"/decisions/0/edited_action/args/n": o.decide(asked, edit(twice)),
		} {
			o.wantProblem(reply, 400, "duplicate_key")
			o.want(reply, "errors/0/pointer", quote(pointer))
		}
	})
}
