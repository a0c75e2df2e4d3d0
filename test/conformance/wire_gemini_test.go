//go:build e2e

package conformance

import (
	"encoding/json"
	"net/http"
	"strings"
)

// gemini is Google's generateContent. It carries arguments as an object, so a call whose
// arguments are no object arrives without any.
func gemini(w http.ResponseWriter, r *http.Request, _ []byte, reply turn) {
	var parts []object
	for _, call := range reply.calls {
		var args object
		_ = json.Unmarshal([]byte(call.arguments), &args)
		parts = append(parts, object{"functionCall": object{"id": call.id, "name": call.name, "args": args}})
	}
	if len(parts) == 0 {
		parts = []object{{"text": finalAnswer}}
	}
	response := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}
	if strings.HasSuffix(r.PathValue("method"), ":streamGenerateContent") {
		writeEvent(w, "", response)
		return
	}
	writeJSON(w, http.StatusOK, response)
}
