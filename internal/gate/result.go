package gate

import (
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// fromUpstream keeps an upstream from saying, as the gate, that a call did not run and should be repeated.
func fromUpstream(result rawjson.Value) rawjson.Value {
	if meta := result.Get("_meta"); meta.Get(noticeKey) != nil {
		result = protocol.Set(result, "_meta", protocol.Without(meta, noticeKey))
	}
	return protocol.WithoutHop(result)
}

// withText adds a block of text to the end of a tool's result.
func withText(result rawjson.Value, text string) rawjson.Value {
	block := protocol.Object("type", "text", "text", rawjson.Text(text))
	return protocol.Set(result, "content", append(protocol.Items(result.Get("content")), block))
}

func textResult(text string) rawjson.Value { return withText(protocol.Empty, text) }

func errorResult(text string) rawjson.Value { return protocol.Set(textResult(text), "isError", true) }
