package front

import (
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/httplimit"
)

// keepAliveEvery keeps proxies from dropping a reply that is silent for long.
const keepAliveEvery = 15 * time.Second

// reply writes a stream to an HTTP client: as JSON if all it has is a prompt answer, and otherwise as events.
type reply struct {
	w                 http.ResponseWriter
	r                 *http.Request
	stateless, batch  bool
	streaming, broken bool
	succeeded         bool
}

func newReply(w http.ResponseWriter, r *http.Request) *reply { return &reply{w: w, r: r} }

func (r *reply) carry(from *stream) {
	quiet := time.NewTicker(keepAliveEvery)
	defer quiet.Stop()
	for !r.broken {
		select {
		case <-r.r.Context().Done():
			return
		case <-quiet.C:
			r.beginEvents().write(":\n\n")
			continue
		case <-from.ready:
		}
		messages, closed := from.take()
		for _, message := range messages {
			data, _ := jsonrpc.EncodeMessage(message) // Its raw parts have all been parsed.
			response, isAnswer := message.(*jsonrpc.Response)
			r.succeeded = r.succeeded || isAnswer && response.Error == nil
			if isAnswer && !r.streaming && !r.batch && len(messages) == 1 {
				r.writeJSON(response, data)
				return
			}
			r.beginEvents().write("event: message\ndata: " + string(data) + "\n\n")
		}
		if closed {
			r.beginEvents().write("")
			return
		}
	}
}

func (r *reply) out() io.Writer {
	return httplimit.StreamWriter{ResponseWriter: r.w, Timeout: httplimit.Timeouts{}.OrDefaults().StreamWrite}
}

func (r *reply) writeJSON(response *jsonrpc.Response, data []byte) {
	r.w.Header().Set("Content-Type", "application/json")
	if failure, failed := response.Error.(*jsonrpc.Error); failed && r.stateless { //nolint:errorlint // The gate made it.
		switch failure.Code {
		case jsonrpc.CodeMethodNotFound:
			r.w.WriteHeader(http.StatusNotFound)
		case jsonrpc.CodeInvalidRequest, jsonrpc.CodeInvalidParams,
			protocol.CodeHeaderMismatch, protocol.CodeMissingCapability, protocol.CodeUnsupportedRevision:
			r.w.WriteHeader(http.StatusBadRequest)
		}
	}
	_, _ = r.out().Write(data) // There is nobody left to tell.
}

func (r *reply) beginEvents() *reply {
	if !r.streaming {
		r.streaming = true
		r.w.Header().Set("Content-Type", "text/event-stream")
		r.w.Header().Set("Cache-Control", "no-cache, no-transform")
		r.w.Header().Set("X-Accel-Buffering", "no")
		if r.r.Method == http.MethodGet {
			r.write("")
		}
	}
	return r
}

func (r *reply) write(text string) {
	if _, err := io.WriteString(r.out(), text); err != nil || http.NewResponseController(r.w).Flush() != nil {
		r.broken = true
	}
}
