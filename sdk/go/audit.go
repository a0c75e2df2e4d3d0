package approvald

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// AuditExport is a workspace's audit log, arriving as JSON Lines. It is whole only if its last
// line is a checkpoint. The caller must close it.
type AuditExport struct {
	// Events is how many lines come before the checkpoint, or zero if the service did not say.
	Events int64

	client *Client
	body   io.ReadCloser
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// ExportAudit starts to download the audit log, with a viewer's or an admin's key. Unlike other
// calls it is not repeated, and the request timeout limits each silence, not the whole.
func (c *Client) ExportAudit(ctx context.Context) (*AuditExport, error) {
	export := &AuditExport{client: c}
	export.ctx, export.cancel = context.WithCancelCause(ctx)
	if err := export.open(); err != nil {
		export.cancel(nil)
		return nil, err
	}
	return export, nil
}

func (e *AuditExport) open() error {
	defer e.limitSilence().Stop()
	response, err := e.client.api.ExportAudit(e.ctx)
	if err != nil {
		return e.explain(err)
	}
	if response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/jsonl") {
		defer func() { _ = response.Body.Close() }()
		body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20)) // The status alone can explain it.
		return e.client.replyError(response, body)
	}
	e.body = response.Body
	e.Events, _ = strconv.ParseInt(response.Header.Get("X-Total-Events"), 10, 64)
	return nil
}

// Read returns the export's next bytes.
func (e *AuditExport) Read(into []byte) (int, error) {
	defer e.limitSilence().Stop()
	n, err := e.body.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = e.explain(err)
	}
	return n, err
}

// Close ends the download.
func (e *AuditExport) Close() error {
	defer e.cancel(nil)
	return e.body.Close()
}

func (e *AuditExport) limitSilence() *time.Timer {
	return time.AfterFunc(e.client.requestTimeout, func() { e.cancel(errSilent) })
}

var errSilent = errors.New("the service fell silent")

func (e *AuditExport) explain(err error) error {
	switch {
	case errors.Is(context.Cause(e.ctx), errSilent):
		return e.client.connectionError(context.DeadlineExceeded)
	case e.ctx.Err() != nil:
		return e.ctx.Err()
	}
	return e.client.connectionError(err)
}
