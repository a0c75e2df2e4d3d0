//go:build e2e

package conformance

import (
	"crypto/rand"
	"maps"
	"net/http"
)

// responses is OpenAI's Responses API, which its Agents SDKs use by default.
func responses(w http.ResponseWriter, _ *http.Request, body []byte, reply turn) {
	output := responseItems(reply)
	whole := object{
		"id": "resp_" + rand.Text(), "object": "response", "created_at": 1, "model": "gpt-4o-2024-08-06",
		"status": "completed", "output": output, "parallel_tool_calls": true, "tool_choice": "auto", "tools": []object{},
		"usage": object{
			"input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
			"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	}
	if !wantsStream(body) {
		writeJSON(w, http.StatusOK, whole)
		return
	}
	sequence := 0
	send := func(kind string, event object) {
		event["type"], event["sequence_number"] = "response."+kind, sequence
		writeEvent(w, "response."+kind, event)
		sequence++
	}
	send("created", object{"response": changed(whole, object{"status": "in_progress", "output": []object{}, "usage": nil})})
	for index, item := range output {
		empty, deltaKind, delta := object{"content": []object{}}, "output_text.delta", any(finalAnswer)
		if item["type"] == "function_call" {
			empty, deltaKind, delta = object{"arguments": ""}, "function_call_arguments.delta", item["arguments"]
		}
		send("output_item.added", object{"output_index": index, "item": changed(item, empty)})
		send(deltaKind, object{"output_index": index, "content_index": 0, "item_id": item["id"], "delta": delta, "logprobs": []object{}})
		send("output_item.done", object{"output_index": index, "item": item})
	}
	send("completed", object{"response": whole})
}

func responseItems(reply turn) (items []object) {
	for _, call := range reply.calls {
		items = append(items, object{
			"type": "function_call", "id": "fc_" + rand.Text(), "status": "completed",
			"call_id": call.id, "name": call.name, "arguments": call.arguments,
		})
	}
	if items != nil {
		return items
	}
	text := object{"type": "output_text", "text": finalAnswer, "annotations": []object{}}
	return []object{{"type": "message", "id": "msg_" + rand.Text(), "status": "completed", "role": "assistant", "content": []object{text}}}
}

func changed(original, changes object) object {
	result := maps.Clone(original)
	maps.Copy(result, changes)
	return result
}
