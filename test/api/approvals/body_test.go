package approvals

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/approvald/approvald/test/kit/servertest"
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
	ws := servertest.SharedWorkspace(t)
	request := with(refund, "/action_requests/0/args/note", `"Zoë 🧾"`)
	asked := ws.Ask(request)
	for name, body := range map[string]string{
		"plain":    request,
		"CRLF":     strings.ReplaceAll(request, ",", ",\r\n") + "\r\n",
		"UTF-8":    encode(t, unicode.UTF8BOM, request),
		"UTF-16LE": encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), request+"\r\n"),
		"UTF-16BE": encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), request),
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			ws.TryAsk(body).WantSameAs(asked)
			for _, contentType := range []string{
				"application/json", "Application/JSON; charset=UTF-8", "application/x-www-form-urlencoded", "text/plain;charset=UTF-8",
			} {
				ws.Agent.Do("POST", "/v1/approvals", body, "Content-Type", contentType).WantSameAs(asked)
			}
		})
	}
}

func TestOtherEncodingsGetAnErrorThatNamesTheCause(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := with(refund, "/context", `"Zoë"`)
	for _, c := range []struct {
		body        string
		headers     []string
		status      int
		code, cause string
	}{
		{encode(t, charmap.Windows1252, request), nil, 400, "invalid_encoding", "save it as UTF-8"},
		{encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), request), nil, 400, "invalid_encoding", "save it as UTF-8"},
		{encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), request), nil, 400, "invalid_encoding", "save it as UTF-8"},
		{"\x1F\x8B\x08\x00", nil, 400, "invalid_encoding", "save it as UTF-8"},
		{"\x1F\x8B\x08\x00", []string{"Content-Encoding", "gzip"}, 415, "unsupported_media_type", "gzip"},
		{request, []string{"Content-Type", "application/json; charset=ISO-8859-1"}, 415, "unsupported_media_type", "iso-8859-1"},
		{request, []string{"Content-Type", "multipart/form-data; boundary=x"}, 415, "unsupported_media_type", "multipart"},
	} {
		wantNoChange(ws, func() {
			reply := ws.Agent.Do("POST", "/v1/approvals", c.body, c.headers...)
			reply.WantProblem(c.status, c.code)
			reply.WantMention("detail", c.cause)
		})
	}
}

func TestWhatIsNotJSONIsA400(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(ownThread(refund))
	bodies := []string{
		"", " \r\n", refund[:len(refund)-1], refund + refund, strings.ReplaceAll(refund, `"`, `'`), "thread_id=t1",
		with(refund, "/metadata", "NaN"), with(refund, "/metadata", "[1,]"), with(refund, "/context", "\"a\nb\""),
	}
	wantRefusedDecisions(ws, len(bodies), func() {
		for _, body := range bodies {
			ws.TryAsk(body).WantProblem(400, "invalid_json")
			ws.Reviewer.Post(pathOf(asked)+"/decisions", body).WantProblem(400, "invalid_json")
			ws.Agent.Post(pathOf(asked)+"/claim", body).WantProblem(400, "invalid_json")
		}
		ws.Agent.Post(pathOf(asked)+"/cancel", "too late").WantProblem(400, "invalid_json")
	})
}

func TestDuplicateKeysAreRefusedAnywhere(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(ownThread(refund))
	const twice = `{"n":1,"\u006e":2}`
	wantRefusedDecisions(ws, 2, func() {
		for pointer, reply := range map[string]*response{
			"/thread_id":                        ws.TryAsk(`{"thread_id":"t1",` + refund[1:]),
			"/action_requests/0/args/n":         ws.TryAsk(with(refund, "/action_requests/0/args", twice)),
			"/action_requests/0/ignored/0/n":    ws.TryAsk(with(refund, "/action_requests/0/ignored", "["+twice+"]")),
			"/metadata/n":                       ws.TryAsk(with(refund, "/metadata", twice)),
			"/interrupt/value/n":                ws.TryAsk(`{"thread_id":"t1","interrupt":{"id":"i1","value":` + twice + `}}`),
			"/decisions/0/type":                 ws.Decide(asked.ID(), `{"type":"reject","type":"approve"}`),
			"/decisions/0/edited_action/args/n": ws.Decide(asked.ID(), edit(twice)),
		} {
			reply.WantProblem(400, "duplicate_key")
			reply.WantJSON("errors/0/pointer", quote(pointer))
		}
	})
}
