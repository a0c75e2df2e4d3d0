package gate

import (
	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func (t *task) state() rawjson.Value {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stateLocked()
}

func (t *task) stateLocked() rawjson.Value {
	state := t.describe(t.statusLocked())
	switch status := t.statusLocked(); {
	case !t.request.client.Stateless():
	case status == completed:
		return state.With("result", protocol.Set(t.result, "resultType", "complete"))
	case status == failed:
		return protocol.Set(state, "error", protocol.WireError(t.err))
	case status == inputRequired:
		open := map[string]rawjson.Value{}
		for name, question := range t.questions {
			if question.request != nil {
				open[name] = question.request
			}
		}
		if len(open) == 0 {
			return t.describe(working)
		}
		return protocol.Set(state, "inputRequests", open)
	}
	return state
}

func (t *task) describe(status string) rawjson.Value {
	const stamp = "2006-01-02T15:04:05.000Z"
	ttl, interval := "ttl", "pollInterval"
	if t.request.client.Stateless() {
		ttl, interval = "ttlMs", "pollIntervalMs"
	}
	return protocol.Object("taskId", t.id, "status", status, "statusMessage", optional(t.message),
		"createdAt", t.created.UTC().Format(stamp), "lastUpdatedAt", t.updated.UTC().Format(stamp),
		ttl, (t.touched.Sub(t.created) + t.keepFor).Milliseconds(), interval, t.pollInterval)
}

// announcement is the answer to the call. A task begins as working, even if it has ended since.
func (t *task) announcement() rawjson.Value {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.request.client.Stateless() {
		return protocol.Set(t.describe(working), "resultType", "task")
	}
	return protocol.Object("task", t.describe(working))
}
