// Package protocol has what both sides of the gate know of MCP. Messages stay raw JSON, since the
// SDK's types would round numbers, reorder keys and drop what they do not know, tasks included.
package protocol

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// Stateless is the revision that has no handshake: each request describes its client.
	Stateless = "2026-07-28"
	// LastHandshake is the newest revision that begins with initialize, and the first with tasks.
	LastHandshake = "2025-11-25"
)

// Handshakes are the revisions that begin with initialize.
var Handshakes = []string{LastHandshake, "2025-06-18", "2025-03-26", "2024-11-05"}

// Revisions are all that the gate speaks, newest first.
var Revisions = slices.Concat([]string{Stateless}, Handshakes)

// Keys in _meta, and the name of an extension.
const (
	MetaRevision     = "io.modelcontextprotocol/protocolVersion"
	MetaClient       = "io.modelcontextprotocol/clientInfo"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaLogLevel     = "io.modelcontextprotocol/logLevel"
	MetaServer       = "io.modelcontextprotocol/serverInfo"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
	MetaTask         = "io.modelcontextprotocol/related-task"
	TasksExtension   = "io.modelcontextprotocol/tasks"
)

// Error codes that MCP adds to those of JSON-RPC.
const (
	CodeHeaderMismatch      = -32020
	CodeMissingCapability   = -32021
	CodeUnsupportedRevision = -32022
	CodeURLElicitation      = -32042
)

// Client is what a client says of itself, in its handshake or in each request.
type Client struct {
	Revision           string
	Info, Capabilities rawjson.Value
	// LogLevel is set only by a stateless request.
	LogLevel rawjson.Value
}

// Stateless reports whether the client does without a handshake.
func (c Client) Stateless() bool { return c.Revision >= Stateless }

// Offers reports whether the client has a capability, named by its path.
func (c Client) Offers(path ...string) bool {
	return c.Capabilities.Get(path...).Kind() == rawjson.Object
}

// Error is a JSON-RPC error, as opposed to a failure to get any answer.
type Error jsonrpc.Error

func (e *Error) Error() string { return e.Message }

// IsRefusal reports whether a peer has answered, with an error.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[*Error](err)
	return refused
}

// Errorf makes an error with no data.
func Errorf(code int64, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// InvalidParams is the error for a request that is wrong, or names what does not exist.
func InvalidParams(format string, args ...any) error {
	return Errorf(jsonrpc.CodeInvalidParams, format, args...)
}

// MethodNotFound is the error for a request that the gate does not pass on.
func MethodNotFound() error { return Errorf(jsonrpc.CodeMethodNotFound, "Method not found") }

// WithoutHop drops what params or a result say about the one connection that they came over.
func WithoutHop(body rawjson.Value) rawjson.Value {
	meta := body.Get("_meta")
	body = Without(body, "resultType", "ttlMs", "cacheScope", "_meta")
	meta = Without(meta, MetaRevision, MetaClient, MetaCapabilities, MetaLogLevel, MetaServer, MetaSubscription, MetaTask)
	if len(meta) == len(Empty) {
		return body
	}
	return body.With("_meta", meta)
}
