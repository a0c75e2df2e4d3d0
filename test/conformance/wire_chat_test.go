//go:build e2e

package conformance

import (
	"crypto/rand"
	"io"
	"net/http"
)

// chatCompletions is OpenAI's Chat Completions, which most frameworks can speak.
func chatCompletions(w http.ResponseWriter, _ *http.Request, body []byte, reply turn) {
	message, finish := object{"role": "assistant", "content": finalAnswer}, "stop"
	if len(reply.calls) > 0 {
		var calls []object
		for index, call := range reply.calls {
			function := object{"name": call.name, "arguments": call.arguments}
			calls = append(calls, object{"index": index, "id": call.id, "type": "function", "function": function})
		}
		message, finish = object{"role": "assistant", "content": nil, "tool_calls": calls}, "tool_calls"
	}
	id := "chatcmpl-" + rand.Text()
	completion := func(kind string, choice object) object {
		choice["index"] = 0
		return object{
			"id": id, "object": kind, "created": 1, "model": "gpt-4o-2024-08-06", "choices": []object{choice},
			"usage": object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
		}
	}
	if !wantsStream(body) {
		writeJSON(w, http.StatusOK, completion("chat.completion", object{"message": message, "finish_reason": finish}))
		return
	}
	writeEvent(w, "", completion("chat.completion.chunk", object{"delta": message, "finish_reason": nil}))
	writeEvent(w, "", completion("chat.completion.chunk", object{"delta": object{}, "finish_reason": finish}))
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}
