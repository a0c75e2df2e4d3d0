package protocol

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The headers of streamable HTTP.
const (
	HeaderSession  = "Mcp-Session-Id"
	HeaderRevision = "Mcp-Protocol-Version"
)

const encodedOpen = "=?base64?"
const encodedClose = "?="

// Mirror returns what a stateless request repeats of its body in headers, not yet encoded. The schema is
// the input schema of the tool that it calls, if any.
func Mirror(method string, params, schema rawjson.Value) map[string]string {
	mirrored := map[string]string{"Mcp-Method": method}
	switch method {
	case "tools/call", "prompts/get":
		mirrored["Mcp-Name"] = Text(params, "name")
	case "resources/read":
		mirrored["Mcp-Name"] = Text(params, "uri")
	case "tasks/get", "tasks/update", "tasks/cancel":
		mirrored["Mcp-Name"] = Text(params, "taskId")
	}
	mirrorArguments(mirrored, schema, params.Get("arguments"))
	return mirrored
}

func mirrorArguments(mirrored map[string]string, schema, args rawjson.Value) {
	if !strings.Contains(string(schema), "x-mcp-header") {
		return
	}
	for name, property := range schema.Get("properties").Members() {
		value := args.Get(name)
		header := Text(property, "x-mcp-header")
		whole, isWhole := value.Int()
		switch {
		case header == "":
			mirrorArguments(mirrored, property, value)
		case value.Kind() == rawjson.String:
			mirrored["Mcp-Param-"+header] = string(value.Text())
		case value.Kind() == rawjson.Boolean:
			mirrored["Mcp-Param-"+header] = string(value)
		case isWhole:
			mirrored["Mcp-Param-"+header] = strconv.FormatInt(whole, 10)
		}
	}
}

// EncodeHeader wraps in Base64 what a header could not carry as it is.
func EncodeHeader(value string) string {
	unsafe := func(r rune) bool { return r < ' ' || r > '~' }
	if value == strings.TrimSpace(value) && !strings.ContainsFunc(value, unsafe) && decodeHeader(value) == value {
		return value
	}
	return encodedOpen + base64.StdEncoding.EncodeToString([]byte(value)) + encodedClose
}

func decodeHeader(value string) string {
	inner, opens := strings.CutPrefix(value, encodedOpen)
	if inner, closes := strings.CutSuffix(inner, encodedClose); opens && closes {
		decoded, _ := base64.StdEncoding.DecodeString(inner) // What does not decode will not match.
		return string(decoded)
	}
	return value
}

// CheckMirror refuses headers that disagree with the body, since a proxy may have gone by them.
func CheckMirror(header http.Header, mirrored map[string]string) error {
	for name, want := range mirrored {
		if got := header.Values(name); len(got) != 1 || decodeHeader(got[0]) != want {
			return Errorf(CodeHeaderMismatch, "the header %s is missing, or does not match the body", name)
		}
	}
	return nil
}
