package servertest

import (
	"crypto/rand"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
)

// A Workspace is the fixture for a test of the service: one workspace on a real replica, with a
// principal in each of the three main roles, and the steps that they commonly take.
//
//	ws := servertest.SharedWorkspace(t)
//	id := ws.AskFor("refund_order", `{"amount_cents": 4200}`)
//	ws.Claim(id, "worker-1").WantProblem(409, "not_decided")
//	ws.Approve(id)
//	ws.Claim(id, "worker-1").Want(200).WantJSON("status", `"decided"`)
//
// A step that the service may refuse, such as Decide or Claim, returns the reply for the test to
// judge. A step that only sets the scene, such as Ask or ApplyPolicy, ends the test if it fails.
// For any other call, use the clients: ws.Admin.Get("/v1/keys").
type Workspace struct {
	*Server
	T    *testing.T
	Name string
	// ID is the workspace_id of its rows.
	ID int64

	// Agent is "billing", Reviewer is "dana" and Admin is "root". None is in a group.
	Agent, Reviewer, Admin *Client

	conn func() *pgx.Conn
}

// SharedWorkspace marks t as parallel, and gives it a new workspace on the replica that the
// package's tests share. It costs little, so prefer it.
func SharedWorkspace(t *testing.T) *Workspace {
	t.Helper()
	t.Parallel()
	return NewWorkspace(t, Shared(t))
}

// IsolatedWorkspace marks t as parallel, and gives it the workspace "default" on a replica and a
// database of its own. It is for a test that changes the configuration, stops or adds a replica,
// reads the metrics, or locks or changes whole tables.
func IsolatedWorkspace(t *testing.T, options ...Option) *Workspace {
	t.Helper()
	t.Parallel()
	return namedWorkspace(t, Start(t, options...), auth.DefaultWorkspace)
}

// NewWorkspace adds a workspace with a random name to a replica. It is for a test's second
// workspace, and for a test that cannot be parallel.
func NewWorkspace(t *testing.T, replica *Server) *Workspace {
	t.Helper()
	return namedWorkspace(t, replica, "w"+strings.ToLower(rand.Text()))
}

func namedWorkspace(t *testing.T, replica *Server, name string) *Workspace {
	t.Helper()
	ws := &Workspace{Server: replica, T: t, Name: name, conn: sync.OnceValue(replica.DB)}
	ws.ID = ws.Operator().Workspace.ID
	ws.Admin = ws.As(auth.Admin, "root")
	ws.Agent = ws.As(auth.Agent, "billing")
	ws.Reviewer = ws.As(auth.Reviewer, "dana")
	return ws
}

// As returns a client with a new key for a principal of this workspace, who joins the groups.
func (ws *Workspace) As(role auth.Role, name string, groups ...string) *Client {
	ws.T.Helper()
	return ws.AsPrincipal(auth.Principal{Role: role, Name: name, Groups: groups})
}

// AsPrincipal is As for a principal with more to it, such as an email address or an owner.
func (ws *Workspace) AsPrincipal(principal auth.Principal) *Client {
	ws.T.Helper()
	return ws.Server.AsPrincipal(ws.Name, principal).In(ws.T)
}

// Operator is the caller that the operator's commands act as, for a test that calls the store or
// the service directly.
func (ws *Workspace) Operator() auth.Caller {
	ws.T.Helper()
	return auth.Operator(*expect.Must(ws.Store.Workspaces.Ensure(ws.T.Context(), ws.Name))(ws.T))
}

// On returns the same workspace and principals, calling another replica.
func (ws *Workspace) On(replica *Server) *Workspace {
	moved := *ws
	moved.Server = replica
	moved.Agent = ws.Agent.on(replica)
	moved.Reviewer = ws.Reviewer.on(replica)
	moved.Admin = ws.Admin.on(replica)
	return &moved
}

// Run runs a subtest in the same workspace, and waits for it.
func (ws *Workspace) Run(name string, test func(ws *Workspace)) {
	ws.T.Run(name, func(t *testing.T) {
		inner := *ws
		inner.T = t
		inner.Agent = ws.Agent.In(t)
		inner.Reviewer = ws.Reviewer.In(t)
		inner.Admin = ws.Admin.In(t)
		test(&inner)
	})
}
