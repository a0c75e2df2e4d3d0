package gate

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/front"
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const progressEvery = 5 * time.Second

var logLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// request is one request of a client's, and the way back to that client for what it brings about.
type request struct {
	*front.Request
	params rawjson.Value
	client protocol.Client
	// task is set if the request may become one.
	task *task
	// runApprovalID is the approval of the run whose result it waits for. Only its own work touches it.
	runApprovalID string

	mu sync.Mutex
	// ownProgress counts the gate's own reports of progress. The upstream's are added to it, as progress must rise.
	ownProgress float64
}

// readClient reads what a stateless request says of its client.
func (r *request) readClient() error {
	meta := r.params.Get("_meta")
	r.client = protocol.Client{
		Revision: protocol.Text(meta, protocol.MetaRevision), Info: meta.Get(protocol.MetaClient),
		Capabilities: meta.Get(protocol.MetaCapabilities), LogLevel: meta.Get(protocol.MetaLogLevel),
	}
	if r.client.Revision == "" || r.client.Capabilities.Kind() != rawjson.Object {
		return protocol.InvalidParams("_meta needs %s and %s", protocol.MetaRevision, protocol.MetaCapabilities)
	}
	if r.Header != nil {
		mirrored := protocol.Mirror(r.Method, r.params, nil)
		mirrored[protocol.HeaderRevision] = r.client.Revision
		if r.client.Revision != protocol.Stateless {
			mirrored = map[string]string{protocol.HeaderRevision: r.client.Revision}
		}
		if err := protocol.CheckMirror(r.Header, mirrored); err != nil {
			return err
		}
	}
	if r.client.Revision != protocol.Stateless {
		return unsupportedRevision(r.client.Revision, protocol.Revisions)
	}
	return nil
}

func (r *request) progressToken() rawjson.Value { return r.params.Get("_meta", "progressToken") }

// Notify passes on an upstream's notification.
func (r *request) Notify(method string, params rawjson.Value) {
	switch method {
	case "notifications/progress":
		if r.progressToken() == nil {
			return
		}
		params = r.afterOwnProgress(protocol.Set(params, "progressToken", r.progressToken()))
	case "notifications/message":
		// A server with a handshake knows nothing of the level that a stateless request has set.
		if slices.Index(logLevels, protocol.Text(params, "level")) < slices.Index(logLevels, string(r.client.LogLevel.Text())) {
			return
		}
	}
	if r.client.Stateless() {
		r.Request.Notify(method, params)
	} else {
		r.Session.Notify(r.Request, method, r.inOwnTask(params))
	}
}

// inOwnTask names the gate's task where an upstream has named its own.
func (r *request) inOwnTask(params rawjson.Value) rawjson.Value {
	if r.task == nil || params.Get("_meta", protocol.MetaTask) == nil {
		return params
	}
	return r.task.mark(params)
}

// canAsk is false for a stateless request that is no task, which can only be answered with its questions.
func (r *request) canAsk() bool { return !r.client.Stateless() || r.task.isStarted() }

// Ask passes on an upstream's questions.
func (r *request) Ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	switch {
	case !r.canAsk():
		return nil, errors.New("the client cannot be asked")
	case r.client.Stateless():
		return r.task.ask(ctx, requests)
	case r.task.isStarted():
		defer r.task.needsInput()()
		for name, each := range requests.Members() {
			if params := each.Get("params"); params != nil {
				requests = protocol.Set(requests, name, protocol.Set(each, "params", r.inOwnTask(params)))
			}
		}
	}
	return askInSession(ctx, r.Session, r.Request, requests)
}

func (r *request) afterOwnProgress(progress rawjson.Value) rawjson.Value {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, key := range []string{"progress", "total"} {
		if count, ok := numberOf(progress.Get(key)); ok && r.ownProgress > 0 {
			progress = protocol.Set(progress, key, count+r.ownProgress)
		}
	}
	return progress
}

// reportProgress repeats a message as progress, if the client has asked for that, until it is stopped.
func (r *request) reportProgress(message string) (stop func()) {
	if r.progressToken() == nil || r.task.isStarted() {
		return func() {}
	}
	stopped := make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for {
			r.mu.Lock()
			r.Request.Notify("notifications/progress", protocol.Object("progressToken", r.progressToken(), "message", message, "progress", r.ownProgress))
			r.ownProgress++
			r.mu.Unlock()
			select {
			case <-stopped:
				return
			case <-time.After(progressEvery):
			}
		}
	})
	return func() {
		close(stopped)
		reporting.Wait()
	}
}

func numberOf(value rawjson.Value) (float64, bool) {
	number, err := strconv.ParseFloat(string(value), 64)
	return number, err == nil
}
