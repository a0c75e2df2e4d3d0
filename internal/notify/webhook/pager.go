package webhook

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A page has no handle at the receiver, so the ref only says that one was sent.
const paged = "paged"

// An agent must not be able to make a page too large for its receiver.
const maxToolsPaged = 10

// Pager sends a webhook channel's notices, signed as any webhook is. They say what an email says, and hold no argument.
type Pager struct {
	Sender *Sender
}

type page struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      pageData  `json:"data"`
}

type pageData struct {
	Summary    string    `json:"summary"`
	URL        string    `json:"url"`
	Workspace  string    `json:"workspace"`
	Channel    string    `json:"channel"`
	Agent      string    `json:"agent,omitempty"`
	Tools      []string  `json:"tools,omitempty"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	ApprovalID string    `json:"approval_id,omitempty"`
	Status     string    `json:"status,omitempty"`
	Count      int       `json:"count,omitempty"`
	Escalated  int       `json:"escalated,omitempty"`
}

// Send posts a notice.
func (p Pager) Send(ctx context.Context, notice notify.Notice) notify.Result {
	return p.post(ctx, notice, notice.ID, string(notice.Kind), notice.Headline())
}

// Update posts once more when the approval has closed, so that a pager can resolve its alert.
func (p Pager) Update(ctx context.Context, ref string, notice notify.Notice) notify.Result {
	if !notice.Closed() {
		return notify.Result{Ref: ref, Idle: true}
	}
	return p.post(ctx, notice, notice.ID+"_closed", "closed", notify.Shorten(notice.Agent)+" is no longer waiting for approval")
}

func (p Pager) post(ctx context.Context, n notify.Notice, id, kind, summary string) notify.Result {
	tools := n.DistinctTools()
	data := pageData{
		Summary: summary, URL: n.Link, Workspace: n.Workspace.Name, Channel: n.Channel.Name,
		Agent: n.Agent, Tools: tools[:min(len(tools), maxToolsPaged)], ExpiresAt: n.Deadline.UTC(), Count: n.Count, Escalated: n.Escalated,
	}
	if n.Approval != nil {
		data.ApprovalID = n.Approval.ID
		data.Status = string(n.Approval.Status)
	}
	body, _ := rawjson.Marshal(page{"notice." + kind, time.Now().UTC(), data}) // It holds only strings, numbers and times.
	attempt := p.Sender.Send(ctx, Message{ID: id, URL: n.Channel.To[0], Body: body, Secrets: []string{n.Channel.Secret}})
	if attempt.ResponseStatus/100 == 2 {
		return notify.Result{Ref: paged}
	}
	return notify.Result{Pause: attempt.RetryAfter, Failure: failureOf(attempt, n.Closed())}
}

func failureOf(attempt Attempt, followUp bool) *notify.Failure {
	status := attempt.ResponseStatus
	failure := &notify.Failure{Cause: fmt.Sprint("the receiver answered ", status)}
	switch {
	case status == 0:
		failure.Cause = "the receiver could not be reached"
		failure.Detail = attempt.Error
	case status == http.StatusTooManyRequests:
		failure.Scope = notify.Throttled
	case status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity, followUp && status/100 == 4:
		failure.Scope = notify.OfMessage // Trying it again would hold up pages that the receiver does want.
	}
	return failure
}
