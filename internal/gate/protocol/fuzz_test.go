package protocol

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

type discard struct{ io.Writer }

func (discard) Close() error { return nil }

func FuzzNoLineKeepsTheNextMessageFromArriving(f *testing.F) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	for _, seed := range []string{"ready", "{", "[]", `{"jsonrpc":"2.0"}`, "\xff\x00", ping + " x", ping + "\r\r", "\ufeff" + ping, "[" + ping + "]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, before string) {
		wire := Lines(strings.NewReader(before+"\n"+`{"jsonrpc":"2.0","method":"last"}`), discard{io.Discard}, io.Discard)
		defer func() { _ = wire.Close() }()
		for {
			message, err := wire.Read(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if request, ok := message.(*jsonrpc.Request); ok && request.Method == "last" {
				return
			}
		}
	})
}

func FuzzAMirroredValueIsSafeAndMatchesOnlyItself(f *testing.F) {
	for _, seed := range []string{"north", "", " padded ", "a\r\nX-Other: b", "世界", "=?base64?YQ==?=", "=?base64??="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		encoded := EncodeHeader(value)
		header := http.Header{"Mcp-Name": {encoded}}
		if strings.ContainsAny(encoded, "\r\n\x00") || CheckMirror(header, map[string]string{"Mcp-Name": value}) != nil ||
			CheckMirror(header, map[string]string{"Mcp-Name": value + "x"}) == nil {
			t.Fatalf("it is sent as %q", encoded)
		}
	})
}
