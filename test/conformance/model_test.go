//go:build e2e

package conformance

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

const finalAnswer = "That is all done."

// A call is a tool call as a model writes it. Its arguments are text, and need not be JSON.
type call struct{ id, name, arguments string }

// A turn is one reply of the model. With no calls, it is the final answer.
type turn struct {
	calls []call
	// fails makes this and every later request an error, until the model is mended.
	fails bool
}

// A model plays a script, whichever provider's wire format it is asked in.
type model struct {
	mu       sync.Mutex
	script   []turn
	requests []string
}

// A wire writes one turn in a provider's format.
type wire func(w http.ResponseWriter, r *http.Request, body []byte, reply turn)

func wires() map[string]wire {
	return map[string]wire{
		"POST /v1/chat/completions":   chatCompletions,
		"POST /{api}/models/{method}": gemini,
		"POST /v1/responses":          responses,
		"POST /v1/messages":           anthropicMessages,
	}
}

func (m *model) serve(w http.ResponseWriter, r *http.Request, write wire) {
	body, _ := io.ReadAll(r.Body) // a cut request has nobody left to answer
	reply := m.next(body)
	if reply.fails {
		// Providers' clients retry a 500 by themselves, which would only slow the test.
		writeJSON(w, http.StatusBadRequest, object{"type": "error", "error": object{
			"type": "invalid_request_error", "code": 400, "status": "INVALID_ARGUMENT", "message": "The model is down.",
		}})
		return
	}
	write(w, r, body, reply)
}

func (m *model) next(body []byte) turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(body))
	var request struct{ Tools []json.RawMessage }
	_ = json.Unmarshal(body, &request) // what is not JSON offers no tools
	switch {
	case len(m.script) > 0 && m.script[0].fails:
		return m.script[0]
	case len(m.script) == 0, len(request.Tools) == 0: // Without tools it is a side request, as for a title.
		return turn{}
	}
	reply := m.script[0]
	m.script = m.script[1:]
	return reply
}

func (m *model) play(script ...turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

func (m *model) hasSeen(text string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Contains(strings.Join(m.requests, "\n"), text)
}

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has gone
}

// writeEvent writes one server-sent event. Its name may be empty.
func writeEvent(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name != "" {
		_, _ = fmt.Fprintf(w, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(w, "data: %s\n\n", jsonText(data))
}

func jsonText(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func wantsStream(body []byte) bool {
	var request struct{ Stream bool }
	return json.Unmarshal(body, &request) == nil && request.Stream
}
