//go:build e2e

package conformance

import (
	"crypto/rand"
	"net/http"
)

// anthropicMessages is Anthropic's Messages API. It only streams, since only a stream can carry
// arguments that are not JSON.
func anthropicMessages(w http.ResponseWriter, _ *http.Request, body []byte, reply turn) {
	if !wantsStream(body) {
		http.Error(w, "The suite only streams messages.", http.StatusBadRequest)
		return
	}
	event := func(kind string, data object) {
		data["type"] = kind
		writeEvent(w, kind, data)
	}
	block := func(index int, start, delta object) {
		event("content_block_start", object{"index": index, "content_block": start})
		event("content_block_delta", object{"index": index, "delta": delta})
		event("content_block_stop", object{"index": index})
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	event("message_start", object{"message": object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": "scripted", "content": []object{}, "usage": usage,
	}})
	stop := "tool_use"
	if len(reply.calls) == 0 {
		stop = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": finalAnswer})
	}
	for index, call := range reply.calls {
		start := object{"type": "tool_use", "id": call.id, "name": call.name, "input": object{}}
		block(index, start, object{"type": "input_json_delta", "partial_json": call.arguments})
	}
	event("message_delta", object{"delta": object{"stop_reason": stop}, "usage": usage})
	event("message_stop", object{})
}
