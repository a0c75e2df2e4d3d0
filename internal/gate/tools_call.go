package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// callTool answers tools/call. What the gate has to say itself becomes a tool error.
func (s *session) callTool(ctx context.Context, r *request) (rawjson.Value, error) {
	t, args, err := s.readCall(ctx, r)
	if err != nil {
		return noticeAsResult(nil, err)
	}
	if r.params.Get("task") != nil && !r.client.Stateless() || r.client.Stateless() && takesTasks(r.client) {
		// A stateless client has left it to the gate whether there is a task.
		if r.task, err = s.tasks.add(r); err != nil && !r.client.Stateless() {
			return nil, err
		}
	}
	return s.tasks.execute(ctx, s.life, r.task, func(ctx context.Context) (rawjson.Value, error) {
		if t.Ungated {
			return passCall(ctx, r, t, args)
		}
		return noticeAsResult(s.gateCall(ctx, r, t, args))
	})
}

func noticeAsResult(result rawjson.Value, err error) (rawjson.Value, error) {
	if reply, ok := errors.AsType[*notice](err); ok {
		return reply.asResult(), nil
	}
	return result, err
}

func (s *session) readCall(ctx context.Context, r *request) (*tool, rawjson.Value, error) {
	t, err := s.findTool(ctx, r)
	if err != nil {
		return nil, nil, err
	}
	args, err := readArguments(r.params.Get("arguments"))
	if err != nil {
		return nil, nil, invalidArguments(err)
	}
	if len(t.link.DropArguments) > 0 {
		args = protocol.Without(args, t.link.DropArguments...)
	}
	if r.Header != nil {
		if err := protocol.CheckMirror(r.Header, protocol.Mirror(r.Method, r.params, t.inputSchema())); err != nil {
			return nil, nil, err
		}
	}
	if !t.Ungated {
		if err := checkSpelling(args, t.inputSchema()); err != nil {
			return nil, nil, invalidArguments(err)
		}
	}
	return t, args, nil
}

func (s *session) findTool(ctx context.Context, r *request) (*tool, error) {
	name := protocol.Text(r.params, "name")
	known, _ := s.catalog.find(name)
	// Once the tool is known, an upstream that has never listed its own is not waited for.
	if outdated := s.catalog.where(func(l *listing) bool { return l.outdated() && (known == nil || !l.askedAt.IsZero()) }); len(outdated) > 0 {
		briefly, cancel := context.WithTimeout(ctx, briefTimeout)
		defer cancel()
		_ = s.refresh(briefly, r.client, briefTimeout, outdated...) // The last lists will do, and a run checks its own again.
	}
	t, fault := s.catalog.find(name)
	if t == nil { // Some upstreams change their tools without saying so.
		if !slices.ContainsFunc(s.links, func(link *upstream.Link) bool { return link.Tools[strings.TrimPrefix(name, link.Prefix)].Ungated }) {
			wait, _ := s.gate.waitFor(r.client)
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, r.Arrived.Add(timeFor(wait)))
			defer cancel()
		}
		err := s.refresh(ctx, r.client, listTimeout, s.links...)
		if t, fault = s.catalog.find(name); t == nil && err != nil {
			fault = err.Error()
		}
	}
	switch {
	case fault != "":
		return nil, unavailable("", fault)
	case t == nil:
		return nil, protocol.InvalidParams("unknown tool %s", problem.Quote(name))
	}
	return t, nil
}

func readArguments(args rawjson.Value) (rawjson.Value, error) {
	switch args.Kind() {
	case rawjson.Absent, rawjson.Null:
		return protocol.Empty, nil
	case rawjson.Object:
		return args, nil
	}
	return nil, fmt.Errorf("they must be an object, not %s", args.Kind())
}

// passCall builds its params anew, or a server that ignores case could take "Name" for a gated tool's.
func passCall(ctx context.Context, r *request, t *tool, args rawjson.Value) (rawjson.Value, error) {
	forwarded := r.upstreamRequest(protocol.Object("name", rawjson.Text(t.name), "arguments", args, "_meta", r.params.Get("_meta"),
		"inputResponses", r.params.Get("inputResponses"), "requestState", r.params.Get("requestState")))
	forwarded.Schema = t.inputSchema()
	if r.task != nil {
		forwarded.Task = r.task.paramsFor(t, true)
		forwarded.OnTask = r.task.mirror
	}
	return relay(ctx, t.link, forwarded)
}
