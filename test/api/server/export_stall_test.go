//go:build e2e

package server_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// The API and the command share the export that this calls.
func TestAStalledExportKeepsNoSnapshotAndOutlivesErasures(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	var approvals []string
	for n := range 12 {
		id := ws.Ask(request(fmt.Sprint("thread-", n), `{"text": "`+strings.Repeat("x", 200_000)+`"}`)).ID()
		ws.Approve(id)
		approvals = append(approvals, id)
	}
	exporter := service.New(service.Config{Store: ws.Store, Secrets: expect.Must(secrets.FromKey(servertest.SecretsKey))(t)}).Audit
	caller := ws.Operator()

	stall := sync.OnceFunc(func() {
		servertest.Eventually(t, "every transaction to end", func() bool {
			return ws.Exec(`SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND xact_start IS NOT NULL`) == 0
		})
		// The reader has had the content of the first, and not yet that of the last.
		ws.Admin.Post("/v1/erasures", fmt.Sprintf(`{"approval_ids": [%q, %q]}`, approvals[0], approvals[len(approvals)-1])).Want(http.StatusOK)
		ws.AwaitSealed()
	})
	var file bytes.Buffer
	err := export.Write(t.Context(), &file, func(ctx context.Context, begin func(int64), each func(*audit.Entry) error) (audit.Checkpoint, error) {
		return exporter.Export(ctx, caller, false, begin, func(entry *audit.Entry) error {
			if entry.Subject == approvals[1] {
				stall()
			}
			return each(entry)
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	expect.Equal(t, "erased approvals", ws.Exec(`SELECT FROM approvals WHERE erased_at IS NOT NULL`), 2)
	expect.Equal(t, "contents in the export", strings.Count(file.String(), `"content":`), 2*len(approvals))
	if _, err := export.Verify(t.Context(), &file, export.Trust{}); err != nil {
		t.Error(err)
	}
}
