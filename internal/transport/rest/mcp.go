package rest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// mcpHandler keeps no sessions, so any replica can answer any request, and each needs the key.
func (a *API) mcpHandler(origins []string) http.HandlerFunc {
	server := a.mcpServer()
	protocol := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// It would refuse a TLS proxy on the same machine. The key and checkOrigin stop DNS rebinding.
		DisableLocalhostProtection: true,
	})
	return func(w http.ResponseWriter, r *http.Request) {
		stateOf(r).route = &route{operation: "mcp"}
		if err := a.screenMCP(w, r, origins); err != nil {
			fail(w, r, err)
			return
		}
		protocol.ServeHTTP(w, r)
	}
}

// screenMCP refuses what the SDK would let through. It leaves the body to be read again.
func (a *API) screenMCP(w http.ResponseWriter, r *http.Request, origins []string) error {
	if err := checkOrigin(r, origins); err != nil {
		return err
	}
	if err := a.admit(r, audit.MCP); err != nil {
		return err
	}
	refusal := requireReviewer(callerOf(r))
	if r.Method != http.MethodPost {
		return refusal
	}
	body, err := readBytes(w, r)
	if err != nil {
		return cmp.Or(refusal, err)
	}
	message, refusalOfBody := readMCPMessage(r.Header, body)
	refusal = cmp.Or(refusal, refusalOfBody)
	if refusal != nil {
		if id, decides := attemptedDecision(body); decides {
			return a.Approvals.RefuseDecision(r.Context(), callerOf(r), id, refusal)
		}
	}
	r.Body = io.NopCloser(bytes.NewReader(message))
	return refusal
}

// checkOrigin never compares with Host, which a page that rebinds its own name controls too.
func checkOrigin(r *http.Request, allowed []string) error {
	origin := r.Header.Get("Origin")
	if origin == "" || slices.ContainsFunc(allowed, func(known string) bool { return strings.EqualFold(known, origin) }) {
		return nil
	}
	return problem.New(problem.Forbidden, "pages from %s may not call this endpoint; add the origin to APPROVALD_CORS_ORIGINS", problem.Quote(origin))
}

// requireReviewer refuses admins too: their key, in a model's reach, could also rewrite the policy.
func requireReviewer(caller auth.Caller) error {
	if caller.Role == auth.Reviewer {
		return nil
	}
	return problem.New(problem.Forbidden, "the role %s may not use the MCP endpoint; use a key with the role %s", caller.Role, auth.Reviewer)
}

// readMCPMessage is as strict as the API, where the SDK would take the last of two equal keys. A batch
// is refused because it would count as one request against the rate limit.
func readMCPMessage(header http.Header, body []byte) (rawjson.Value, error) {
	message, err := parseJSON(header, body)
	if err == nil && message.Kind() != rawjson.Object {
		return nil, problem.New(problem.InvalidJSON, "the body must be one JSON-RPC message; send a batch's messages one by one")
	}
	return message, err
}

// attemptedDecision reads a refused message leniently, only so that the refusal can be recorded.
func attemptedDecision(body []byte) (id string, decides bool) {
	var message struct {
		Params struct {
			Name      string
			Arguments struct{ ID string }
		}
	}
	_ = json.Unmarshal(body, &message) // What could be read is enough.
	return message.Params.Arguments.ID, message.Params.Name == decideTool
}
