// Package mcp lets a reviewer list, read and decide approvals from an MCP client. It reads the same
// bodies and shows the same JSON as package rest, and holds no rule of its own. Only a reviewer's key
// gets in, and no hidden character reaches a model unmarked.
package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/rest"
)

type endpoint struct {
	approvals *service.Approvals
}

// New returns the endpoint, which must run inside the shared middleware. It keeps no sessions, so any
// replica can answer any request, and each needs the key. Pages from origins may call it.
func New(approvals *service.Approvals, origins []string) http.HandlerFunc {
	e := endpoint{approvals}
	server := e.server()
	protocol := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// It would refuse a TLS proxy on the same machine. The key and checkOrigin stop DNS rebinding.
		DisableLocalhostProtection: true,
	})
	return func(w http.ResponseWriter, r *http.Request) {
		middleware.StateOf(r.Context()).Route = middleware.Route{Operation: "mcp"}
		if err := e.screen(w, r, origins); err != nil {
			rest.Fail(w, r, err)
			return
		}
		protocol.ServeHTTP(w, r)
	}
}

// screen refuses what the SDK would let through. It leaves the body to be read again.
func (e endpoint) screen(w http.ResponseWriter, r *http.Request, origins []string) error {
	if err := checkOrigin(r, origins); err != nil {
		return err
	}
	// Whatever a call's size, its reply can hold several large approvals.
	state := middleware.StateOf(r.Context())
	if err := state.AdmitByKey(r, audit.MCP, httplimit.MaxBodyBytes); err != nil {
		return err
	}
	state.Slot.ForReply = true
	refusal := requireReviewer(state.Caller)
	if r.Method != http.MethodPost {
		return refusal
	}
	body, err := rest.ReadBytes(w, r)
	if err != nil {
		return cmp.Or(refusal, err)
	}
	message, refusalOfBody := readMessage(r.Header, body)
	refusal = cmp.Or(refusal, refusalOfBody)
	if refusal != nil {
		if id, decides := attemptedDecision(body); decides {
			_, refusal = e.approvals.Decide(r.Context(), state.Caller, id, service.NewSubmission(approval.Ballot{}, refusal))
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

// readMessage is as strict as the API, where the SDK would take the last of two equal keys. A batch
// is refused because it would count as one request against the rate limit.
func readMessage(header http.Header, body []byte) (rawjson.Value, error) {
	message, err := rest.ParseJSON(header, body)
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
